from datetime import date, datetime

from odoo.exceptions import AccessError

from ..books.desk import Desk
from .common import TelitiCase


def june(day):
    """The 15th is a Monday."""
    return date(2026, 6, day)


class WeekCase(TelitiCase):
    def setUp(self):
        super().setUp()
        self.today = june(15)
        self.patch(Desk, "today", property(lambda desk: self.today))

    def activity(self, summary, day, user=None, **values):
        values |= {"summary": summary, "date_deadline": june(day), "user_id": (user or self.clerk).id}
        return self.env["mail.activity"].create(values)

    def holiday(self, day, **values):
        """From midnight to midnight in Jakarta."""
        hours = {"date_from": datetime(2026, 6, day - 1, 17), "date_to": datetime(2026, 6, day, 16, 59, 59)}
        return self.env["resource.calendar.leaves"].create({"name": "Libur", **hours, **values})

    def plan(self, **options):
        run = self.call("plan_week", **options)
        self.assertEqual(run.state, "done", run.answer)
        return run

    def days(self, run):
        return {int(day["date"][-2:]): [task["title"] for task in day["tasks"]] for day in run.result["days"]}

    def finding(self):
        """An error on an invoice of the clerk's."""
        move = self.draft_invoice(invoice_date=date(2021, 8, 17))
        move.action_post()
        self.call("audit_books", user=self.manager)
        return self.env["teliti.finding"].search([("move_id", "=", move.id), ("severity", "=", "error")]).ensure_one()


class TestProposal(WeekCase):
    def test_it_keeps_to_deadlines_and_working_days_and_moves_nothing(self):
        self.today = june(16)
        self.holiday(17)
        late = self.activity("Late", 10)
        self.activity("Holiday", 17)
        self.activity("Friday", 19)
        self.activity("Done", 16, active=False)
        self.activity("Theirs", 16, self.manager)
        self.activity("Far", 30).date_deadline = date(2026, 9, 1)
        run = self.plan()
        self.assertEqual(self.days(run), {16: ["Late", "Holiday"], 18: ["Friday"], 19: []})
        self.assertEqual((run.result["later"], late.date_deadline), (1, june(10)))
        self.assertEqual(run.checks, [{"name": "week", "status": "passed", "messages": []}])
        self.assertIn("Tuesday, 16 June 2026\n- Late (overdue since 10 June 2026)", run.answer)

    def test_working_days_are_the_calendars_or_else_monday_to_friday(self):
        calendar = self.company.resource_calendar_id
        calendar.attendance_ids.filtered(lambda hours: hours.dayofweek == "0").dayofweek = "5"
        self.assertEqual(list(self.days(self.plan())), [16, 17, 18, 19, 20])
        self.company.resource_calendar_id = False
        self.holiday(24, calendar_id=False)
        self.assertEqual(list(self.days(self.plan(week="next"))), [22, 23, 25, 26])

    def test_at_the_weekend_it_plans_the_week_to_come(self):
        self.today = june(20)
        self.activity("Sunday", 21)
        run = self.plan()
        self.assertEqual(self.days(run)[22], ["Sunday"])
        self.assertRegex(run.answer, "^That week has no working day left.\nI propose one task for 22 June")

    def test_it_is_asked_for_in_words(self):
        self.activity("Telepon bank", 10)
        self.assertEqual(self.days(self.ask("Susun rencana minggu depan"))[22], ["Telepon bank"])

    def test_what_does_not_fit_is_named(self):
        self.today = june(19)
        for number in range(7):
            self.activity(f"Call {number}", 19)
        self.assertIn("Not planned\n- Call 6 (due 19 June 2026): no room", self.plan().answer)

    def test_only_its_user_sees_or_accepts_it(self):
        activity = self.activity("Private", 19)
        run = self.plan()
        self.env.invalidate_all()
        for attempt in (run.with_user(self.manager).accept_week, lambda: run.with_user(self.manager).result):
            with self.assertRaises(AccessError):
                attempt()
        self.assertEqual(self.call("accept_week", user=self.manager, run_id=run.id).state, "refused")
        self.assertEqual(activity.date_deadline, june(19))


class TestAcceptance(WeekCase):
    def test_it_moves_what_was_shown_once_and_names_what_changed(self):
        names = ("Past", "Moves", "Done", "Redated", "Given away")
        past, moves, done, redated, given = (self.activity(name, 19) for name in names)
        run = self.plan()
        new = self.activity("New", 19)
        done.action_done()
        redated.date_deadline, given.user_id, self.today = june(26), self.manager, june(16)
        outcome = run.accept_week()
        dates = [each.date_deadline for each in (past, moves, redated, given, new)]
        self.assertEqual(dates, [june(19), june(16), june(26), june(19), june(19)])
        self.assertEqual([each["task"]["title"] for each in outcome["result"]["skipped"]], [names[0], *names[2:]])
        self.assertIn("Skipped “Redated”: its due date has changed.", run._for_panel()["week_accepted"]["summary"])
        self.assertIn(("tool", "accept_week", "ok"), self.log(run.browse(outcome["id"])))
        moves.date_deadline = june(19)
        self.assertEqual((run.accept_week()["state"], moves.date_deadline), ("refused", june(19)))

    def test_a_rule_can_forbid_it(self):
        activity = self.activity("Stays", 19)
        self.env["teliti.rule"].create({"name": "No", "code": "forbid_tools", "tool_names": "accept_week"})
        self.assertEqual((self.plan().accept_week()["state"], activity.date_deadline), ("refused", june(19)))

    def test_a_finding_is_planned_by_one_of_those_who_handle_it(self):
        finding = self.finding()

        def planned(user):
            days = self.plan(user=user).result["days"]
            return [
                (t["model"], t["error"])
                for day in days
                for t in day["tasks"]
                if t["res_id"] == finding.id and t["res_model"] == finding._name
            ]

        bystander = self.new_user("bystander", "account.group_account_user")
        as_finding = [("teliti.finding", True)]
        self.assertEqual(
            [planned(user) for user in (self.clerk, self.manager, bystander)], [as_finding, as_finding, []]
        )
        self.company.teliti_responsible_id = bystander
        self.assertEqual([planned(self.manager), planned(bystander)], [[], as_finding])
        theirs = self.plan(user=bystander)
        self.plan().accept_week()
        self.assertEqual(theirs.accept_week()["result"]["planned"], 0)
        activity = self.env["mail.activity"].search([("teliti_finding_id", "=", finding.id)])
        self.assertRecordValues(activity, [{"user_id": self.clerk.id, "date_deadline": june(15)}])
        self.assertEqual([planned(self.clerk), planned(bystander)], [[("mail.activity", True)], []])
        finding.with_user(self.manager).action_accept("Agreed")
        self.assertFalse(activity.active)
