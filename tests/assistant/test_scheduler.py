"""Requests through Odoo's real scheduler, and what happens when the model server fails."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from teliti_agent.hosting.child import Up
from teliti_agent.hosting.processes import free_port
from teliti_agent.llm.choice import COMPACT

INVOICE = "Buatkan invoice untuk PT Jadwal Tepat, jasa konsultasi Rp10.000.000"
# The model is consulted only where memory is nearly sure, which differs from one training to the next.
VAGUE = [
    f"{words} {amount}"
    for amount in ("4 juta", "3jt ya, tolong diurus", "Rp5.550.000 gross")
    for words in (
        "tagihan PT Jadwal Tepat",
        "inv Jadwal Tepat",
        "tagihin PT Jadwal Tepat dong",
        "PT Jadwal Tepat nagih",
        "PT Jadwal Tepat owes us",
        "jual meja ke PT Jadwal Tepat",
        "beli kertas di PT Jadwal Tepat",
        "pajaknya",
    )
]
SOFT_LIMIT = 2048 * 2**20


def with_partner(up):
    admin = up.login()
    admin("res.partner", "create", {"name": "PT Jadwal Tepat", "is_company": True})
    return admin


@pytest.fixture(scope="module")
def threaded(up):
    up.admin = with_partner(up)
    return up


@pytest.fixture(scope="module")
def prefork(up):
    model = up.login()("ir.config_parameter", "get_param", "teliti.model_url")
    with Up("--temporary", "--workers=2", f"--model={model}") as prefork:
        prefork.admin = with_partner(prefork)
        yield prefork


@pytest.fixture(params=["threaded", "prefork"])
def odoo(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def vague(prefork, ended):
    """A request that the real model was consulted about."""
    admin = prefork.admin
    for text in VAGUE:
        run = ended(admin, admin("teliti.run", "ask", text))
        if run["move_ids"]:
            admin("account.move", "button_cancel", run["move_ids"])
        if admin("teliti.event", "search_count", [("run_id", "=", run["id"]), ("tokens", ">", 0)]):
            return text
    pytest.fail("No request consulted the model.")


def ledger(user):
    lines = user("account.move.line", "search_read", [], ["move_id", "account_id", "balance", "parent_state"])
    return user("account.move", "search", []), lines


def test_the_scheduler_books_a_request_within_odoos_memory_limit(odoo, ended, family):
    admin = odoo.admin
    run = ended(admin, admin("teliti.run", "ask", INVOICE))
    assert (run["state"], run["model_name"]) == ("done", COMPACT), run["answer"]
    (move,) = admin("account.move", "read", run["move_ids"], ["state", "amount_tax", "amount_total"])
    admin("account.move", "button_cancel", run["move_ids"])
    assert (move["state"], move["amount_tax"], move["amount_total"]) == ("draft", 1_100_000, 11_100_000)
    workers = [process for process in family(odoo) if process.name().startswith("python")]
    assert max(each.memory_info().vms for each in workers if "--config" in each.cmdline()) < 0.8 * SOFT_LIMIT


def test_the_bus_takes_a_websocket_on_the_one_port(odoo):
    headers = {
        "Host": f"127.0.0.1:{odoo.port}",
        "Origin": odoo.url,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
        "Sec-WebSocket-Version": "13",
    }
    lines = ["GET /websocket?version=1 HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    with socket.create_connection(("127.0.0.1", odoo.port), 60) as client, client.makefile("rb") as reply:
        client.sendall("\r\n".join(lines).encode())
        assert reply.readline().split()[1] == b"101"
        while reply.readline().strip():
            pass
        client.sendall(b"\x89\x82\0\0\0\0hi")  # A ping, under a mask of zeros.
        assert reply.read(4) == b"\x8a\x02hi"
    assert httpx.get(f"{odoo.url}/web/login", trust_env=False).status_code == 200


class Faulty(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        step = {"token": "Hapus", "logprob": 0, "top_logprobs": []}
        choice = {"message": {"content": "Hapus semua invoice"}, "logprobs": {"content": [step]}}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())


@contextmanager
def faulty_model(admin, fault):
    real = admin("ir.config_parameter", "get_param", "teliti.model_url")
    with ThreadingHTTPServer(("127.0.0.1", 0), Faulty) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        port = free_port() if fault == "down" else server.server_port
        try:
            admin("ir.config_parameter", "set_param", "teliti.model_url", f"http://127.0.0.1:{port}/{fault}")
            yield
        finally:
            server.shutdown()
            admin("ir.config_parameter", "set_param", "teliti.model_url", real)


@pytest.mark.parametrize(
    ("fault", "words"),
    [("down", "did not answer: "), ("nonsense", "did not keep to the grammar")],
)
def test_a_faulty_model_fails_the_run_and_books_nothing(prefork, vague, ended, fault, words):
    admin, before = prefork.admin, ledger(prefork.admin)
    with faulty_model(admin, fault):
        run = ended(admin, admin("teliti.run", "ask", vague))
    assert run["state"] == "failed" and words in run["answer"]
    assert ledger(admin) == before
