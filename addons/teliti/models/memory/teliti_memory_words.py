"""A memory in words: what it says, who taught it, and why it cannot be used."""

from odoo import api, fields, models

from teliti_agent.accounting.dates import spell_date
from teliti_agent.accounting.memories import side_of
from teliti_agent.language import Language, language_of, say

from ...books.accounts import account_name


class TelitiMemory(models.Model):
    _inherit = "teliti.memory"

    obstacle = fields.Char("Not Used Because", compute="_compute_obstacle")

    @api.depends("partner_id", "account_id", "source", "bills")
    @api.depends_context("lang", "uid")
    def _compute_obstacle(self) -> None:
        for memory in self:
            memory.obstacle = bool(memory.id) and memory._obstacle(language_of(self.env.lang))

    @api.depends("kind", "words", "partner_id", "account_id")
    @api.depends_context("lang", "uid")
    def _compute_display_name(self) -> None:
        for memory in self:
            memory.display_name = bool(memory.id) and memory._fact(language_of(self.env.lang)).removesuffix(".")

    def _fact(self, language: Language) -> str:
        partner, account = say(language, "a contact", "sebuah kontak"), say(language, "an account", "sebuah akun")
        if found := self._within_reach(self.partner_id):
            partner = found.display_name
        if found := self._within_reach(self.account_id):
            account = f"{found.code} {account_name(found)}"
        if self.kind != "usual":
            meant = partner if self.partner_id else account
            return say(language, f"“{self.words}” is {meant}.", f"“{self.words}” adalah {meant}.")
        if self.key == "sale":
            return say(language, f"Invoices to {partner} go to {account}.", f"Invoice {partner} masuk ke {account}.")
        return say(language, f"Bills from {partner} go to {account}.", f"Tagihan {partner} masuk ke {account}.")

    def _provenance(self, language: Language) -> str:
        if self.source == "learnt":
            count = f"{self.bills} " if self.bills else ""
            return say(language, f"Learnt from {count}posted bills.", f"Dipelajari dari {count}tagihan yang diposting.")
        how = {"told": ("Told", "Diajarkan"), "answered": ("Answered", "Dijawab"), "edited": ("Entered", "Diisi")}
        english, indonesian = how[self.source]
        day = spell_date(fields.Date.context_today(self, self.taught_on), language)
        # As in any list of Odoo's, a user's name shows even where the user's record does not.
        who = self.taught_by_id.sudo().name or say(language, "a former user", "pengguna lama")
        return say(language, f"{english} by {who} on {day}.", f"{indonesian} oleh {who} pada {day}.")

    def _used(self, language: Language) -> str:
        return f"{say(language, 'From memory', 'Dari memori')}: {self._fact(language)} {self._provenance(language)}"

    def _obstacle(self, language: Language) -> str:
        for record, english, indonesian in (
            (self.partner_id, "contact", "Kontak"),
            (self.account_id, "account", "Akun"),
        ):
            if record and not self._within_reach(record):
                return say(
                    language,
                    f"That {english} is not one that you can use in this company.",
                    f"{indonesian} itu tidak bisa Anda pakai di perusahaan ini.",
                )
            if record and not record.active:
                return say(language, f"That {english} is archived.", f"{indonesian} itu sudah diarsipkan.")
        if self.kind == "usual" and side_of(self.account_id.account_type) != self.key:
            return say(language, "That account is now of another type.", "Jenis akun itu sudah berubah.")
        if self.source == "learnt" and not self.bills:
            return say(language, "The latest bills no longer agree on it.", "Tagihan terbaru tidak lagi seragam.")
        return ""

    def _within_reach(self, record: models.Model) -> models.Model:
        """If the user may read it, and it is this memory's company's."""
        records = record.with_context(active_test=False)
        found = record and records.search([("id", "=", record.id), *record._check_company_domain(self.company_id)])
        return found.with_company(self.company_id)
