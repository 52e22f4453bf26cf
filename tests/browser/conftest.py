"""Debian's Chromium on a real `teliti up`. A test fails if the web client reports any error."""

import datetime
import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from teliti_verifiers.environment.system import require

# The first page builds Odoo's assets, which takes a while on two cores.
PATIENCE_MS = 120_000
PASSWORD = "a-long-password"

numbers = itertools.count(1)


class Books:
    """Makes a test's own users and records, as the administrator."""

    def __init__(self, rpc):
        self.rpc = rpc

    def user(self, name, groups, lang):
        login = f"browser{next(numbers)}"
        values = {"name": name, "login": login, "password": PASSWORD, "email": f"{login}@example.com", "lang": lang}
        self.rpc("res.users", "create", values | {"group_ids": [(4, self.rpc.ref(group)) for group in groups]})
        return login

    def partner(self, name):
        return self.rpc("res.partner", "create", {"name": name, "is_company": True})

    def invoice(self, price, partner="PT Layar Terang"):
        tax, _ = self.read("res.company", self.rpc.ref("base.main_company"), "account_sale_tax_id")
        line = {"name": "Jasa konsultasi", "price_unit": price, "tax_ids": [(4, tax)]}
        values = {"move_type": "out_invoice", "partner_id": self.partner(f"{partner} {next(numbers)}")}
        values |= {"invoice_date": str(datetime.date.today()), "invoice_line_ids": [(0, 0, line)]}
        return self.rpc("account.move", "create", values)

    def read(self, model, record, field):
        return self.rpc(model, "read", [record], [field])[0][field]

    def runs(self, login):
        return self.rpc("teliti.run", "search_read", [("user_id.login", "=", login)], ["text", "state"])


class Screen:
    """One user's browser."""

    def __init__(self, page, login):
        self.page, self.login, self.password = page, login, PASSWORD
        self.launcher = page.locator(".o_teliti_launcher")
        self.panel = page.locator(".o_teliti_panel")
        self.box = page.locator(".o_teliti_composer textarea")
        self.runs = page.locator(".o_teliti_run")
        self.rows = page.locator(".o_teliti_row")
        self.search = page.get_by_label("Search conversations")
        self.banner = page.locator(".o_teliti_banner")
        self.status = page.locator(".o_statusbar_status .o_arrow_button_current")

    def open(self, record, model="account.move"):
        self.page.goto(f"/odoo/{model}/{record}")
        self.launcher.click()

    def start_new(self):
        self.page.get_by_role("button", name="New conversation").click()
        expect(self.page.locator(".o_teliti_examples")).to_be_visible()

    def reopen(self, title):
        self.rows.filter(has_text=title).locator(".o_teliti_title").click()
        expect(self.runs.filter(has_text=title).first).to_be_visible()

    def write(self, text):
        self.box.fill(text)
        expect(self.page.locator(".o_teliti_composer button")).to_be_enabled()

    def send(self, text):
        self.write(text)
        self.box.press("Enter")
        expect(self.runs.last.locator(".o_teliti_request")).to_have_text(text)

    def ask(self, text, state="done"):
        self.send(text)
        return self.ended(state)

    def ended(self, state):
        """The last run, once it is at rest."""
        run = self.runs.last
        expect(run.and_(self.page.locator(":not([data-state=queued], [data-state=running])"))).to_be_visible()
        assert run.get_attribute("data-state") == state, run.inner_text()
        return run


class HaltingModel(BaseHTTPRequestHandler):
    """Writes the server's `opening`, and its `rest` once `go_on` is set. Any other request goes to the real model."""

    def do_GET(self):
        self.forward(b"")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not json.loads(body).get("stream"):
            self.forward(body)
            return
        self.send_response(200)
        self.end_headers()
        self.write(self.server.opening)
        self.server.go_on.wait()
        self.write(self.server.rest, finish_reason="stop")

    def write(self, text, **ending):
        self.wfile.write(f"data: {json.dumps({'choices': [{'delta': {'content': text}, **ending}]})}\n\n".encode())

    def forward(self, body):
        url, headers = self.server.real.rstrip("/") + self.path, {"Content-Type": "application/json"}
        reply = httpx.request(self.command, url, content=body, headers=headers, timeout=60, trust_env=False)
        self.send_response(reply.status_code)
        self.end_headers()
        self.wfile.write(reply.content)


@pytest.fixture
def halting_model(books):
    """Holds a text in mid-answer for as long as a test needs, so that nothing depends on timing."""
    with ThreadingHTTPServer(("127.0.0.1", 0), HaltingModel) as server:
        server.opening, server.rest, server.go_on = "Dengan hormat,", " mohon segera dibayar.", threading.Event()
        server.real = books.rpc("ir.config_parameter", "get_param", "teliti.model_url")
        threading.Thread(target=server.serve_forever).start()
        try:
            books.rpc("ir.config_parameter", "set_param", "teliti.model_url", f"http://127.0.0.1:{server.server_port}")
            yield server
        finally:
            server.go_on.set()
            server.shutdown()
            books.rpc("ir.config_parameter", "set_param", "teliti.model_url", server.real)


@pytest.fixture(scope="session")
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Chromium's own sandbox does not start as root, which is how containers run the tests.
        browser = playwright.chromium.launch(executable_path=require("chromium", "chromium"), args=["--no-sandbox"])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def books(up):
    return Books(up.login())


@pytest.fixture
def visit(up, books, chromium):
    """`visit(name, *groups)` logs a new user in. Other options are those of a Playwright context."""
    contexts, errors = [], []

    def visit(name="Clerk", *groups, lang="en_US", **options):
        login = books.user(name, groups or ["account.group_account_user"], lang)
        context = chromium.new_context(base_url=up.url, **{"viewport": {"width": 1440, "height": 900}, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        credentials = {"db": up.database, "login": login, "password": PASSWORD}
        context.request.post("/web/session/authenticate", data={"params": credentials})
        return Screen(context.new_page(), login)

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
