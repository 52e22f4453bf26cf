import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect


def test_the_test_button_tries_the_url_as_typed_without_saving_it(visit, books):
    saved = books.rpc("ir.config_parameter", "get_param", "teliti.model_url")
    page = visit("Administrator", "base.group_system").page
    page.goto("/odoo/teliti-settings")
    outcome = page.locator(".o_widget_teliti_model_test [role=status]")
    page.get_by_role("button", name="Test Connection").click()
    expect(outcome).to_contain_text("Connected to")

    page.locator("[name=teliti_model_url] input").fill("not a URL")
    page.get_by_role("button", name="Test Connection").click()
    expect(outcome).to_contain_text("The test failed.")
    assert books.rpc("ir.config_parameter", "get_param", "teliti.model_url") == saved
    page.get_by_role("button", name="Discard").click()


class TwoModels(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.headers["Authorization"] == "Bearer sk-secret" else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"id": "small"}, {"id": "<b>large</b>"}]}).encode())


def test_an_administrator_sets_a_key_picks_a_model_and_returns_to_the_built_in_one(visit, books):
    def setting(name):
        return books.rpc("ir.config_parameter", "get_param", f"teliti.model_{name}")

    def save():
        with page.expect_event("load"):
            page.get_by_role("button", name="Save").click()

    builtin, page = setting("url"), visit("Administrator", "base.group_system").page
    page.goto("/odoo/teliti-settings")
    outcome = page.locator(".o_widget_teliti_model_test [role=status]")
    key = page.locator("[name=teliti_api_key] input")
    with ThreadingHTTPServer(("127.0.0.1", 0), TwoModels) as server, ExitStack() as after:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        after.callback(server.shutdown)
        after.callback(books.rpc, "ir.config_parameter", "set_param", "teliti.model_url", builtin)
        after.callback(books.rpc, "ir.config_parameter", "set_param", "teliti.model_name", False)
        page.locator("[name=teliti_model_url] input").fill(url := f"http://127.0.0.1:{server.server_port}")
        page.get_by_role("button", name="Test Connection").click()
        expect(outcome).to_contain_text("needs an API key")
        key.fill("sk-secret")
        page.get_by_role("button", name="Test Connection").click()
        page.get_by_role("button", name="<b>large</b>").click()
        expect(outcome).to_contain_text("Connected to <b>large</b>")
        save()
        assert (setting("url"), setting("name")) == (url, "<b>large</b>")
        expect(page.get_by_text("A key is saved for this server.")).to_be_visible()
        expect(key).to_have_value("")

        page.get_by_role("button", name="Use the built-in model").click()
        expect(outcome).to_contain_text("on teliti serve")
        save()
        assert (setting("url"), setting("name")) == (builtin, False)
