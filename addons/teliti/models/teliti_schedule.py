"""When one version of a routine runs. The timing is an `ir.cron`, which a manager edits through this record."""

import time

from odoo import api, fields, models
from odoo.exceptions import UserError, ValidationError

# What is left then goes to Teliti's queue. Odoo ends a cron worker after 120 s.
SECONDS_OF_WORK = 20
_TIMING = {"compute": "_compute_timing", "inverse": "_store_timing"}


class IrCron(models.Model):
    _inherit = "ir.cron"

    teliti_schedule_id = fields.Many2one("teliti.schedule", index="btree_not_null", copy=False, ondelete="cascade")


class TelitiSchedule(models.Model):
    _name = "teliti.schedule"
    _inherit = "teliti.owned"
    _description = "Teliti Schedule"
    _rec_name = "version_id"

    routine_id = fields.Many2one("teliti.routine", required=True, index=True, ondelete="restrict")
    version_id = fields.Many2one("teliti.routine.version", required=True, ondelete="restrict")
    company_id = fields.Many2one("res.company", ondelete="cascade", help="Leave empty to run once in each company.")
    country_id = fields.Many2one("res.country", "Only In", help="Companies of other countries are passed over.")
    enabled = fields.Boolean("On", **_TIMING)
    interval_number = fields.Integer("Every", **_TIMING)
    interval_type = fields.Selection(
        [("hours", "Hours"), ("days", "Days"), ("weeks", "Weeks"), ("months", "Months"), ("minutes", "Minutes")],
        "Unit",
        **_TIMING,
    )
    nextcall = fields.Datetime("Next Run", **_TIMING)

    @api.constrains("routine_id", "version_id")
    def _check_version(self) -> None:
        if any(schedule.version_id.routine_id != schedule.routine_id for schedule in self):
            raise ValidationError(self.env._("Choose a version of this routine."))

    def _cron(self) -> models.Model:
        crons = self.env(context={"active_test": False}, su=True)["ir.cron"]
        return crons.search([("teliti_schedule_id", "in", self.ids)])

    def _compute_timing(self) -> None:
        for schedule in self:
            cron = schedule._cron()[:1]
            schedule.enabled = cron.active or not schedule._origin
            schedule.nextcall = cron.nextcall or fields.Datetime.now()
            schedule.interval_number, schedule.interval_type = cron.interval_number or 1, cron.interval_type or "days"

    def _store_timing(self) -> None:
        """The cron does no more than start the routine as its owner, so it is one of Teliti's own settings."""
        for schedule in self:
            cron = schedule._cron()
            # While some of these fields are being written, Odoo does not compute the others.
            given = {name: schedule._cache.get(name) for name in ("interval_number", "interval_type", "nextcall")}
            values = {name: value for name, value in given.items() if value}
            if "enabled" in schedule._cache:
                values["active"] = schedule.enabled
            if cron:
                cron.write(values)
                continue
            job = {
                "name": f"Teliti: {schedule.routine_id.name}",
                "model_id": self.env["ir.model"]._get_id(self._name),
                "code": f"model.browse({schedule.id})._fire()",
                "user_id": api.SUPERUSER_ID,
                "teliti_schedule_id": schedule.id,
            }
            cron.create({"state": "code", "interval_type": "days", **job, **values})

    def unlink(self) -> bool:
        self.check_access("unlink")
        self._check_owner()
        if self.env.ref("teliti.cron_audit", False) in self._cron() and not self.env.context.get("_force_unlink"):
            raise UserError(self.env._("Switch the nightly audit off instead."))
        self._cron().unlink()
        return super().unlink()

    def _fire(self) -> None:
        """Called by the cron, which may commit."""
        if not self.routine_id.active:
            return
        until, runs = time.monotonic() + SECONDS_OF_WORK, self.env["teliti.run"]
        for company in self._companies():
            user = self.routine_id.owner_id or company._teliti_responsible()
            if company in user.company_ids:
                context = {"allowed_company_ids": company.ids, "lang": user.lang, "tz": user.tz}
                runs |= runs.with_env(self.env(user=user, context=context, su=False))._open_routine(self.version_id)
            elif self.company_id or not self.routine_id.owner_id:
                note = self.env._("It did not run in %s, where it has no user to run as.", company.name)
                self.routine_id._message_log(body=note)
        self.env.cr.commit()
        runs._work_through(until)

    def _companies(self) -> models.Model:
        companies = self.company_id or self.env["res.company"].search([])
        journals = self.env["account.journal"]
        return companies.filtered(
            lambda company: (
                company.active
                and self.country_id in (company.account_fiscal_country_id, self.country_id.browse())
                and journals.search_count(journals._check_company_domain(company), limit=1)
            )
        )
