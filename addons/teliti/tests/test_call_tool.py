import json

from odoo.exceptions import UserError
from odoo.tests import HttpCase, tagged

from .common import TelitiCase


class TestCallTool(TelitiCase):
    def test_each_tool_is_listed_with_its_schema(self):
        tools = {tool["name"]: tool for tool in json.loads(json.dumps(self.runs.list_tools()))}
        self.assertEqual(tools["create_invoice"]["input_schema"]["required"], ["partner_id", "lines"])
        self.assertTrue(all(tool["description"] for tool in tools.values()))

    def test_a_call_is_checked_and_logged_like_a_request(self):
        outcome = self.runs.call_tool("create_invoice", {"partner_id": self.partner.id, "lines": [{"price": 1e6}]})
        self.assertEqual((outcome["state"], float(outcome["result"]["total"])), ("done", 1_110_000))
        self.assertEqual([check["status"] for check in outcome["checks"]], ["passed"] * 5)
        self.assertIn(("tool", "create_invoice", "ok"), self.log(self.runs.browse(outcome["id"])))

    def test_a_search_that_finds_nothing_gives_an_empty_list(self):
        run = self.call("find_documents", partner_id=self.partner.id)
        self.env.invalidate_all()
        self.assertEqual(run._outcome()["result"], [])

    def test_a_retry_with_the_same_key_books_once(self):
        arguments = {"partner_id": self.partner.id, "lines": [{"price": 5}]}
        first, again = (self.runs.call_tool("create_invoice", arguments, key="order-7") for _ in range(2))
        self.assertEqual(first, again)
        self.assertEqual(self.env["account.move"].search_count([("partner_id", "=", self.partner.id)]), 1)

    def test_a_wrong_name_or_argument_is_refused(self):
        for name, arguments, words in [
            ("unlink", {}, "no tool unlink"),
            ("calculate", {}, "expression: Field required"),
            ("calculate", {"expression": "1", "context": {}}, "context: Extra inputs"),
            ("create_invoice", {"partner_id": "x", "lines": []}, "partner_id: Input should be a valid integer"),
        ]:
            outcome = self.runs.call_tool(name, arguments)
            self.assertEqual((outcome["state"], outcome["result"]), ("refused", None))
            self.assertIn(words, outcome["answer"])

    def test_what_is_no_call_at_all_gets_a_clear_error(self):
        for name, arguments, words in [
            (None, {}, "needs some text"),
            ("calculate", ["1"], "JSON object"),
            ("calculate", {"expression": float("nan")}, "JSON object"),
            ("calculate", {"expression": "\0"}, "cannot be stored"),
            ("calculate", {"expression": "1" * 90_000}, "limit is 90000"),
        ]:
            with self.assertRaisesRegex(UserError, words):
                self.runs.call_tool(name, arguments)

    def test_a_question_is_answered_with_reply(self):
        line = {"price": 600_000_000, "luxury": True}
        outcome = self.runs.call_tool("calculate_ppn", {"lines": [line], "date": "2025-01-15"})
        self.assertEqual(outcome["state"], "needs_input")
        outcome = self.runs.browse(outcome["id"]).reply(outcome["question"]["options"][0])
        self.assertEqual((outcome["state"], float(outcome["result"]["ppn"])), ("done", 66_000_000))


@tagged("post_install", "-at_install")
class TestOverHttp(TelitiCase, HttpCase):
    def test_the_web_clients_route(self):
        self.authenticate(self.clerk.login, self.clerk.login)
        call = {
            "model": "teliti.run",
            "method": "call_tool",
            "args": ["calculate", {"expression": "2 * 3"}],
            "kwargs": {},
        }
        self.assertEqual(self.make_jsonrpc_request("/web/dataset/call_kw", call)["result"], "6")

    def test_the_json_2_route(self):
        key = self.env["res.users.apikeys"].with_user(self.clerk).sudo()._generate("rpc", "agent", None)

        def post(method, **body):
            headers = {"Authorization": f"bearer {key}", "X-Odoo-Database": self.env.cr.dbname}
            return self.url_open(f"/json/2/teliti.run/{method}", json=body, headers=headers, method="POST")

        self.assertIn("post_document", [tool["name"] for tool in post("list_tools").json()])
        outcome = post(
            "call_tool", name="post_document", arguments={"document_id": self.draft_invoice(10**8).id}
        ).json()
        self.assertEqual(outcome["state"], "needs_approval")
        self.assertEqual(post("write", ids=[outcome["id"]], vals={"state": "done"}).status_code, 403)
        self.assertIs(post("cancel", ids=[outcome["id"]]).json(), True)
