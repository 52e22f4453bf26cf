import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from odoo.exceptions import AccessError, ValidationError
from odoo.tests import Form

from teliti_agent.llm.interface import Prompt
from teliti_agent.tools import Call
from teliti_verifiers import CannotJudge

from ..running.model import TimedModel
from .common import TelitiCase

KEY = "sk-very-secret"
PROMPT = Prompt("Choose.", (), "Which?", ("a", "b"))


class TwoModels(BaseHTTPRequestHandler):
    """Lists two models, and fails every question with an error that repeats the key."""

    def do_GET(self):
        self.answer(200, {"data": [{"id": "small"}, {"id": "large"}]})

    def do_POST(self):
        self.server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"])
        self.answer(500, {"error": f"I was sent {self.headers['Authorization']}"})

    def answer(self, status, body):
        self.server.keys.add(self.headers["Authorization"])
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


class TestServers(TelitiCase):
    def setUp(self):
        super().setUp()
        self.settings = self.env["res.config.settings"].with_user(self.admin).with_context(lang="en_US")
        self.server = self.serve()

    def serve(self):
        server = self.enterContext(HTTPServer(("127.0.0.1", 0), TwoModels))
        server.url, server.keys, server.asked = f"http://127.0.0.1:{server.server_port}", set(), []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return server

    def save(self, **values):
        settings = self.settings.create({f"teliti_{name}": value for name, value in values.items()})
        settings.set_values()
        self.env.invalidate_all()
        return settings

    def run_with_a_vote(self):
        self.script(Call("calculate", {"expression": "1 + 1"}), thinking=lambda: self.judge.vote(PROMPT))
        return self.ask("a")

    def test_models_are_listed_and_the_next_run_uses_the_one_that_is_picked(self):
        outcome = self.settings.teliti_test_model(self.server.url)
        self.assertEqual((outcome["ok"], outcome["models"]), (False, ["small", "large"]))
        self.assertTrue(self.settings.teliti_test_model(self.server.url, "large")["ok"])
        for name in ("small", "large"):
            self.save(model_url=self.server.url, model_name=name)
            self.assertEqual(self.run_with_a_vote().model_name, name)
        self.assertEqual(self.server.asked, ["small", "large"])

    def test_a_key_goes_only_to_the_server_that_it_was_saved_for(self):
        self.save(model_url=f"{self.server.url}/v1/", model_name="small", api_key=f" {KEY}\n")
        other = self.serve()
        for server in (other, self.server):
            self.settings.teliti_test_model(server.url)
            self.save(model_url=server.url)
            self.run_with_a_vote()
        self.assertEqual((self.server.keys, other.keys), ({f"Bearer {KEY}"}, {None}))

    def test_a_key_is_in_no_run_or_log_and_nobody_reads_it_back(self):
        settings = self.save(model_url=self.server.url, model_name="small", api_key=KEY)
        with self.assertLogs(level="DEBUG") as logs:
            run = self.run_with_a_vote()
        self.assertIn("I was sent Bearer …", run.answer)
        parameters = self.env["ir.config_parameter"].search_read([])
        self.assertNotIn(KEY, str([run.read(), run.event_ids.read(), logs.output, settings.read(), parameters]))
        for user in (self.clerk, self.manager, self.admin):
            with self.assertRaises(AccessError):
                self.env["teliti.server.key"].with_user(user).search_read([], ["key"])
        with self.assertRaises(AccessError):
            self.settings.with_user(self.manager).create({"teliti_model_url": "http://a.test", "teliti_api_key": "k"})

    def test_a_key_stays_until_it_is_replaced_or_removed(self):
        kept = self.env["teliti.server.key"]._key_for
        steps = [({"api_key": "one"}, "one"), ({}, "one"), ({"api_key": "two"}, "two"), ({"forget_key": True}, "")]
        for values, key in steps:
            settings = self.save(model_url=self.server.url, **values)
            self.assertEqual((kept(self.server.url), settings.teliti_has_key), (key, bool(key)))

    def test_a_bad_url_or_key_is_not_saved(self):
        for values, words in [
            ({"model_url": "localhost:8070"}, "looks like"),
            ({"model_url": False, "api_key": KEY}, "key was not saved"),
            ({"model_url": self.server.url, "api_key": "kunci é"}, "one line"),
        ]:
            with self.assertRaisesRegex(ValidationError, words):
                self.save(**values)

    def test_another_url_clears_the_saved_models_name(self):
        self.save(model_url=self.server.url, model_name="small", api_key=KEY)
        form = Form(self.settings)
        self.assertEqual((form.teliti_model_name, form.teliti_has_key, form.teliti_api_key), ("small", True, False))
        form.teliti_model_url = "http://127.0.0.1:1"
        self.assertEqual((form.teliti_model_name, form.teliti_has_key), (False, False))

    def test_nothing_is_asked_after_the_deadline(self):
        model = TimedModel(self.server.url, time.monotonic(), "small")
        for ask in (model.describe, lambda: model.fill(PROMPT, {"const": 1}, 9), lambda: next(model.stream(PROMPT, 9))):
            with self.assertRaisesRegex(CannotJudge, "in all"):
                ask()
        self.assertFalse(self.server.keys)
