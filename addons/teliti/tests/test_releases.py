"""The literals are what release 19.0.1.0.0 stored. They stay as they are, and later releases must open them."""

from .library_case import LibraryCase
from .test_routines import RoutineCase
from .test_week import WeekCase, june

NEWER = "from a newer release of Teliti"
LINE = {
    "description": "jasa desain",
    "price": "5000000",
    "quantity": "1",
    "discount": "0",
    "ppn": "excluded",
    "luxury": False,
    "account": None,
}


class TestStoredRuns(WeekCase):
    def stored(self, text, tool, arguments, result):
        topic = {"tool": tool, "arguments": arguments}
        run = self.new_run(text, language="id", state="done", number=1, topic=topic, result=result)
        run.conversation_id._amend(last_number=1)
        return run

    def follow(self, run, text):
        later = self.ask(text, conversation_id=run.conversation_id.id)
        self.assertEqual(later.state, "done", later.answer)
        return later

    def week(self, activity, **more):
        task = {"model": "mail.activity", "id": activity.id, "title": "Call", "deadline": "2026-06-19"}
        task |= {"error": False, "meeting": False, "res_model": None, "res_id": None}
        week = {"summary": "", "kind": "week", "format": 1, "today": "2026-06-15", "unnamed": 0, "later": 0}
        week |= {"days": [{"date": "2026-06-16", "tasks": [task]}], "left": [{"task": task, "reason": "full"}]}
        return self.new_run(state="done", result=week | more)

    def test_an_invoice_is_made_again(self):
        move = self.draft_invoice(5_000_000)
        terms = {"partner_id": self.partner.id, "date": None, "due_date": None, "reference": "", "lines": [LINE]}
        line = {"account": "41000010", "account_name": "Sales", "label": "", "debit": "0", "credit": "5000000"}
        document = {"id": move.id, "kind": "invoice", "label": "Draft", "state": "draft", "date": "2026-06-15"}
        document |= {"partner": "PT Uji Sentosa", "partner_id": self.partner.id, "reference": "", "lines": [line]}
        document |= {"currency": "IDR", "company_currency": "IDR", "awaiting_approval": False, "notes": []}
        document |= {"base": "5000000", "ppn": "550000", "total": "5550000"}
        terms |= {"currency": None, "exchange_rate": None}
        run = self.stored("buat invoice PT Uji Sentosa jasa desain 5 juta", "create_invoice", terms, document)
        other = self.env["res.partner"].create({"name": "PT XYZ"})
        made = self.follow(run, "yang sama untuk PT XYZ").move_ids
        self.assertRecordValues(made, [{"partner_id": other.id, "amount_total": 5_550_000}])

    def test_a_question_is_amended(self):
        self.draft_invoice(2_000_000, invoice_date=june(3)).action_post()
        query = {"format": 1, "source": "sales", "status": "posted", "aggregate": "sum", "filters": [], "having": []}
        query |= dict.fromkeys(["measure", "group", "interval", "across", "order", "order_by", "limit"])
        run = self.stored("berapa total penjualan?", "query_books", {"query": query}, {"kind": "query", "format": 1})
        self.assertEqual(self.follow(run, "kalau Juni 2026?").result["value"], 2_000_000)

    def test_a_queued_call_is_made(self):
        run = self.new_run(state="queued", call={"tool": "calculate", "arguments": {"expression": "6 * 7"}})
        self.work()
        self.assertIn("= 42", run.answer)

    def test_a_week_is_accepted(self):
        activity = self.activity("Call", 19)
        self.assertEqual(self.week(activity).accept_week()["result"]["planned"], 1)
        self.assertEqual(activity.date_deadline, june(16))

    def test_a_later_week_is_refused(self):
        activity = self.activity("Call", 19)
        outcome = self.week(activity, format=2).accept_week()
        self.assertEqual((outcome["state"], activity.date_deadline), ("refused", june(19)))
        self.assertIn(NEWER, outcome["answer"])

    def test_the_public_tools_are_there(self):
        promised = """
            calculate calculate_ppn find_partner find_account find_documents show_document create_invoice create_bill
            create_entry revise_draft revise_entry post_document audit_books keep_findings recap_ppn make_spreadsheet
            notify_me query_books search_library digest_document write_text remember_account remember_nickname
            list_memories plan_week accept_week
        """
        self.assertLessEqual(set(promised.split()), {tool["name"] for tool in self.runs.list_tools()})


class TestStoredRoutines(RoutineCase):
    def test_a_later_one_opens_says_why_it_cannot_run_and_can_be_published_anew(self):
        routine = self.sum_routine()
        self.sql(routine.version_ids, """graph = '{"format": 2, "nodes": []}'""")
        self.assertIn(NEWER, routine.version_ids.steps)
        self.assertFalse(routine.is_published)
        run = self.run_now(routine)
        self.assertEqual(run.state, "failed")
        self.assertIn(NEWER, run.answer)
        routine.action_publish()
        self.env.invalidate_all()
        self.assertEqual([version.graph["format"] for version in routine.version_ids], [1, 2])
        self.assertIn("= 2", self.run_now(routine).answer)


class TestStoredDocuments(LibraryCase):
    def test_one_that_another_release_indexed_is_named_and_then_read_again(self):
        documents = self.upload() | self.upload("Cuti tahunan paling lama 14 hari.", "Cuti.txt")
        self.env["teliti.shard"].search([("document_id", "in", documents.ids)]).format = 2
        self.assertIn("Still being read: Cuti, Kas.", self.search().answer)
        for _slice in range(4):
            self.read_slice()
        self.assertEqual(documents.mapped("state"), ["ready", "ready"])
        run = self.search()
        self.assertEqual(run.result["quotes"][0]["document"], "Kas")
        self.assertNotIn("Still being read", run.answer)
