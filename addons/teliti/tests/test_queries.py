import io
import zipfile
from datetime import date
from types import SimpleNamespace

from odoo import Command
from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tools import mute_logger

from teliti_agent.querying.query import Query
from teliti_agent.querying.tally import Part

from ..books import queries
from . import readings
from .books_case import BooksCase

MAY = [
    {"field": "date", "operator": ">=", "value": "2026-05-01"},
    {"field": "date", "operator": "<=", "value": "2026-05-31"},
]


class QueryCase(BooksCase):
    def setUp(self):
        super().setUp()
        self.second = self.env["res.partner"].create({"name": "=CV Belibis", "is_company": True})

    def posted(self, price, move_type="out_invoice", day=date(2026, 5, 10), **values):
        move = self.draft_invoice(price, move_type, invoice_date=day, date=day, **values)
        move.action_post()
        return move

    def query(self, source, user=None, **query):
        return self.call("query_books", user, query={"source": source, **query})

    def answer(self, source, **query):
        run = self.query(source, **query)
        self.assertEqual(run.state, "done", run.answer)
        return run.result

    def rows(self, source, **query):
        return [(row["cells"][0], row["cells"][-1]) for row in self.answer(source, **query)["rows"]]

    def source(self, model, names, **values):
        fields = self.env["ir.model.fields"]
        roles = {key: fields._get(model, name).id for key, name in values.items() if key.endswith("_field_id")}
        allowed = [fields._get(model, name).id for name in names]
        values = {"name": "Own", "code": "own", "model_id": self.env["ir.model"]._get_id(model), **values, **roles}
        return self.env["teliti.source"].with_user(self.admin).create(values | {"field_ids": allowed})

    def reading(self, text, *answers, model=None):
        books = self.books()

        def use(call):
            tool = books.tools[call.tool]
            return tool(tool.arguments(**call.arguments))

        return readings.read(text, self.runs._catalogue("en_US"), use, *answers, model=model)


class TestFigures(QueryCase):
    def setUp(self):
        super().setUp()
        self.large = self.posted(10_000_000)
        self.posted(4_000_000, partner_id=self.second.id)
        self.posted(1_000_000, "out_refund")
        self.posted(2_000_000, day=date(2026, 6, 1))
        bill = self.posted(3_000_000, "in_invoice")
        self.posted(5_000_000, "in_invoice", partner_id=self.second.id)
        returned = {"name": "Retur", "price_unit": 500_000, "account_id": bill.invoice_line_ids.account_id.id}
        returned["tax_ids"] = bill.invoice_line_ids.tax_ids.ids
        self.posted(0, "in_refund", invoice_line_ids=[Command.create(returned)])
        self.draft_invoice(7_000_000, invoice_date=date(2026, 5, 10))

    def test_each_shipped_source_keeps_its_convention(self):
        expected = {
            **{"sales": 13_000_000, "invoices": 15_540_000, "customer_credit_notes": 1_110_000},
            **{"purchases": 7_500_000, "bills": 8_880_000, "vendor_credit_notes": 555_000},
            **{"output_ppn": 1_430_000, "input_ppn": 825_000, "net_ppn": 605_000},
            **{"receivables": 14_430_000, "payables": 8_325_000},
            **{"income": 13_000_000, "expenses": 7_500_000, "profit": 5_500_000, "cash": 0, "journal_items": 0},
        }
        self.assertEqual({code: self.answer(code, filters=MAY)["value"] for code in expected}, expected)

    def test_a_payment_lowers_what_is_open(self):
        payment = {"amount": 1_100_000, "payment_date": date(2026, 5, 20)}
        wizard = self.env["account.payment.register"].with_context(active_model="account.move")
        wizard.with_context(active_ids=self.large.ids).create(payment).action_create_payments()
        self.assertEqual([self.answer(code)["value"] for code in ("payments_in", "payments_out")], [1_100_000, 0])

    def test_other_taxes_are_no_ppn(self):
        withheld = self.company.account_sale_tax_id.copy({"name": "PPh 23", "amount": -2})
        move = self.by_hand((1_000_000, withheld | self.company.account_sale_tax_id), invoice_date=date(2026, 5, 3))
        move.action_post()
        self.assertEqual(self.answer("output_ppn", filters=MAY)["value"], 1_540_000)

    def test_counts_averages_and_drafts(self):
        asked = [{"aggregate": "count"}, {"aggregate": "average"}, {"status": "draft"}]
        self.assertEqual([self.answer("invoices", filters=MAY, **q)["value"] for q in asked], [2, 7_770_000, 7_770_000])

    def test_vendors_amounts_rank_and_compare_as_positive(self):
        self.assertEqual(self.rows("bills", aggregate="list", order="descending", limit=1)[0][1], 5_550_000)
        above = [{"field": "amount_total_signed", "operator": ">", "value": 4_000_000}]
        self.assertEqual(self.answer("bills", filters=above)["value"], 5_550_000)
        ranked = self.rows("payables", group="partner_id", order="descending")
        self.assertEqual(ranked, [("=CV Belibis", 5_550_000), ("PT Uji Sentosa", 2_775_000)])

    def test_groups_by_time_and_weeks_begin_on_monday(self):
        months = self.rows("sales", group="date", interval="month")
        self.assertEqual(months, [("May 2026", 13_000_000), ("June 2026", 2_000_000)])
        self.assertEqual(self.rows("sales", group="date", interval="week")[0], ("4 May 2026", 13_000_000))
        self.assertEqual(self.answer("sales", group="date", interval="month", across="average")["value"], 7_500_000)

    def test_an_account_is_positive_on_its_own_side(self):
        sales = self.large.invoice_line_ids.account_id
        self.assertEqual(
            self.answer("journal_items", filters=[{"field": "account_id", "value": sales.id}])["value"], 15e6
        )
        answer = self.answer("journal_items", group="account_id")
        self.assertEqual((answer["value"], min(row["cells"][1] for row in answer["rows"]) > 0), (None, True))

    def test_a_person_stands_for_their_company(self):
        person = self.env["res.partner"].create({"name": "Budi", "parent_id": self.second.id})
        run = self.query("sales", filters=[{"field": "commercial_partner_id", "value": person.id}])
        self.assertEqual(run.result["value"], 4_000_000)
        self.assertIn("partner is =CV Belibis", run.answer)

    def test_the_answer_tells_its_reading_and_its_rows_and_opens_as_those_records(self):
        run = self.query("sales", filters=MAY, group="commercial_partner_id", order="descending", limit=1)
        self.assertEqual(
            run.answer,
            "Sales: PT Uji Sentosa, Rp9.000.000.\nRead as: sum, amount before PPN; net of credit notes; posted only;"
            " date May 2026; per partner; largest first.\n\nPartner | Amount before PPN\nPT Uji Sentosa | Rp9.000.000",
        )
        opened = self.runs.env["account.move"].search(run.result["view"]["domain"])
        self.assertEqual(sum(opened.mapped("amount_untaxed_signed")), 9_000_000)

    def test_parts_that_miss_the_whole_give_no_figure(self):
        self.assertEqual([check["status"] for check in self.query("sales").checks], ["passed"])
        self.patch(queries._Reading, "_one_by_one", lambda reading: [Part(4, 1.0)])
        run = self.query("sales")
        self.assertEqual((run.state, bool(run.result)), ("failed", False))

    def test_a_question_in_words_and_its_follow_up(self):
        first = self.ask("berapa total penjualan bulan Mei 2026?")
        then = self.ask("kalau Juni 2026?", conversation_id=first.conversation_id.id)
        self.assertEqual([run.result and run.result["value"] for run in (first, then)], [13e6, 2e6], then.answer)

    def test_limits_on_rows_and_time(self):
        self.patch(queries, "MOST_ROWS", 2)
        answer = self.answer("sales", aggregate="list")
        self.assertEqual((len(answer["rows"]), answer["found"], answer["value"]), (2, 4, 15_000_000))
        self.assertIn("Only the first 2 rows", answer["summary"])
        self.patch(queries, "STATEMENT_MILLISECONDS", 50)
        self.patch(queries._Reading, "answer", lambda reading: self.env.cr.execute("SELECT pg_sleep(1)"))
        with mute_logger("odoo.sql_db"):
            self.assertIn("too long", self.query("sales").answer)

    def test_the_file_keeps_text_as_text_and_is_the_askers_alone(self):
        run = self.query("sales", filters=MAY, group="commercial_partner_id")
        file = self.runs.env["ir.attachment"].browse(run.answer_file())
        self.assertEqual(run.answer_file(), file.id)
        sheet = zipfile.ZipFile(io.BytesIO(file.raw)).read("xl/worksheets/sheet1.xml").decode()
        self.assertIn("<t>=CV Belibis</t>", sheet)
        self.assertIn("<v>4000000", sheet)
        self.assertNotIn("<f>", sheet)
        self.env.invalidate_all()
        for attempt in (run.with_user(self.manager).answer_file, file.with_user(self.manager).read):
            self.assertRaises(AccessError, attempt)
        self.assertFalse(self.runs.with_user(self.manager).search([("id", "=", run.id)]))
        self.assertRaises(UserError, self.call("calculate", expression="1+1").answer_file)

    def test_the_users_rules_and_company_hold(self):
        rule = {"name": "Hide", "model_id": self.env["ir.model"]._get_id("account.move")}
        self.env["ir.rule"].create(rule | {"domain_force": f"[('id', '!=', {self.large.id})]"})
        self.assertEqual(self.answer("sales", filters=MAY)["value"], 3_000_000)
        other = self.env["res.company"].create({"name": "PT Lain"})
        self.clerk.company_ids = [Command.link(other.id)]
        runs = self.runs.with_context(allowed_company_ids=[other.id, self.company.id])
        self.assertEqual(runs.call_tool("query_books", {"query": {"source": "sales"}})["result"]["count"], 0)


class TestSources(QueryCase):
    def test_a_query_keeps_to_what_is_allowed(self):
        hidden = self.env["res.partner"].create(
            {"name": "Lain", "company_id": self.env["res.company"].create({"name": "B"}).id}
        )
        wrong = [
            ({"source": "res_users"}, "no data source"),
            ({"group": "create_uid"}, "allows no field create_uid"),
            ({"filters": [{"field": "partner_id.user_ids.password", "value": "x"}]}, "cannot use these values"),
            ({"filters": [{"field": "date", "value": "soon"}]}, "does not fit"),
            ({"filters": [{"field": "state", "value": "nearly"}]}, "does not fit"),
            ({"filters": [{"field": "commercial_partner_id", "value": hidden.id}]}, "that you may see"),
            ({"measure": "name"}, "not a number"),
            ({"group": "date"}, "interval"),
            ({"aggregate": "list", "limit": 10**6}, "cannot use these values"),
            ({"source": "contacts"}, "no amount"),
        ]
        for query, words in wrong:
            run = self.query(**{"source": "sales"} | query)
            self.assertEqual(run.state, "refused", query)
            self.assertIn(words, run.answer)

    def test_only_an_administrator_edits_and_a_change_holds_at_once(self):
        sales = self.env.ref("teliti.source_sales")
        self.assertRaises(AccessError, sales.with_user(self.manager).write, {"active": False})
        for values in ({"domain": "[('nothing', '=', 1)]"}, {"domain": "open('x')"}, {"posted_states": "done"}):
            with self.assertRaises(ValidationError):
                sales.write(values)
        sales.with_user(self.admin).active = False
        self.assertIn("switched off", str(self.reading("how much did we sell")))

    def test_a_source_added_later_is_asked_about_by_its_labels(self):
        kinds = [("Meja", 900_000, "consu"), ("Kursi", 300_000, "consu"), ("Antar", 50_000, "service")]
        self.env["product.template"].search([]).active = False
        self.env["product.template"].create([{"name": n, "list_price": p, "type": t} for n, p, t in kinds])
        self.source("product.template", ["name", "type", "list_price"], words="product, produk")
        asked = {
            "how many products": 3,
            "average sales price of products": 416_666.67,
            "ada berapa produk dengan harga jual di atas 100rb": 2,
            "how many service products": 1,
            "how many products by product type": 3,
        }
        for text, value in asked.items():
            query = self.reading(text)
            self.assertIsInstance(query, Query, f"{text}: {query}")
            self.assertEqual(self.use("query_books", query=query).value, value, text)

    def test_amounts_in_two_currencies_are_not_added(self):
        self.posted(1_000_000)
        self.posted(100, currency_id=self.usd_rate(date(2026, 1, 1), 16_000).id)
        self.source("account.move", [], amount_field_id="amount_total")
        self.assertIn("several currencies", self.query("own").answer)
        self.assertEqual(self.answer("sales")["value"], 2_600_000)


class TestReading(QueryCase):
    def test_the_tuning_questions(self):
        sides = {name: side for side, names in readings.PARTNERS.items() for name in names}
        partners = self.env["res.partner"].create([{"name": name} for name in sides])
        accounts, books, catalogue = self.env["account.account"].search([]), self.books(), self.runs._catalogue("en_US")
        names = {
            "partner": {each.id: readings.short(each.name) for each in partners},
            "account": {each.id: each.code for each in accounts},
        }
        found = {}

        def use(call):
            if query := call.arguments.get("query"):
                return SimpleNamespace(count=sides[partners.browse(query.filters[0].value[0]).name] == query.source)
            if (key := (call.tool, call.arguments["name"])) not in found:
                found[key] = books.tools[call.tool](books.tools[call.tool].arguments(**call.arguments))
            return found[key]

        for text, meant in readings.cases():
            self.assertEqual(readings.notation(readings.read(text, catalogue, use), catalogue, names), meant, text)

    def test_each_source_answers_to_its_indonesian_name(self):
        catalogue = self.runs._catalogue("id_ID")
        codes = {source.name: code for code, source in catalogue.sources.items()}
        self.assertEqual(codes["Utang"], "payables")
        read = {name: readings.read(f"daftar {name.lower()}", catalogue, use=None) for name in codes}
        self.assertEqual({name: getattr(query, "source", query) for name, query in read.items()}, codes)

    def test_an_unknown_word_is_named_and_left_out_only_if_the_user_says_so(self):
        self.assertIn("“wholesale”", str(self.reading("wholesale sales this year")))
        self.assertEqual(self.reading("wholesale sales this year", "Answer without it").source, "sales")
        self.assertEqual(str(self.reading("wholesale sales this year", "Stop")), "Stopped.")

    def test_the_model_settles_a_doubt_only_when_it_is_sure(self):
        def voting(share):
            shares = {"amount": share, "count": 1 - share, "none": 0}
            return SimpleNamespace(vote=lambda prompt: SimpleNamespace(shares=shares, tokens=1))

        self.assertEqual(self.reading("jumlah tagihan bulan ini", model=voting(0.99)).aggregate, "sum")
        self.assertIn("banyaknya", str(self.reading("jumlah tagihan bulan ini", model=voting(0.5))))

    def test_a_new_word_is_taken_only_where_memory_and_the_model_agree(self):
        def choosing(word):
            def vote(prompt):
                return SimpleNamespace(shares={each: float(each == word) for each in prompt.options}, tokens=1)

            return SimpleNamespace(vote=vote)

        self.assertEqual(self.reading("earnings this year", model=choosing("income")).source, "income")
        self.assertIn("It means: income", self.reading("earnings this year", model=choosing("none")).question.options)
