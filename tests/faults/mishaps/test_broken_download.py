"""A download that is cut off, stalls, or brings the wrong bytes."""

import os
import signal
import socket
from itertools import repeat

import pytest

from teliti_verifiers.environment import odoo
from teliti_verifiers.errors import CannotJudge

SLOW = pytest.mark.full_size


def kept(desk):
    files = (file for file in desk.cache.rglob("*") if file.is_file() and ".cache" not in file.parts)
    return {file.name for file in files if file.suffix not in (".lock", ".log")}


def test_odoo_is_not_kept_until_it_arrives_whole(desk, server, full_size):
    faults = ["cut off", "wrong bytes", *["half as if whole", "a web page"] * full_size]
    server.faults = iter([*faults, "stalled"])
    for fault in faults:
        status, output = desk.run("verify", "--static", "--json", desk.module)
        assert (status, output.count("teliti: Could not fetch Odoo"), kept(desk)) == (2, 1, set()), (fault, output)
    waiting = desk.start("verify", "--static", desk.module)
    assert server.stalling.wait(300)
    os.killpg(waiting.pid, signal.SIGINT)
    assert (desk.finish(waiting)[0], kept(desk)) == (130, set())
    assert desk.run("verify", "--static", desk.module)[0] == 0
    assert desk.leftovers() == []


def test_a_stalled_download_of_odoo_is_given_up(desk, server, monkeypatch):
    monkeypatch.setattr(os, "environ", desk.env)
    monkeypatch.setattr(odoo, "STALLED_SECONDS", 0.5)
    server.faults = iter(["stalled"])
    with pytest.raises(CannotJudge, match=r"Could not fetch Odoo .*timed out"):
        odoo.odoo_source()
    assert kept(desk) == set()


def test_a_hub_that_never_answers_is_given_up(desk):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        desk.env |= {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}", "HF_HUB_DOWNLOAD_TIMEOUT": "1"}
        status, output = desk.run("eval", "--model=some/model")
    assert (status, output) == (2, "teliti: Could not download some/model: timed out\n")


@pytest.mark.parametrize(
    ("before", "fault"),
    [
        (0, "wrong bytes"),
        pytest.param(1, "wrong bytes", marks=SLOW),
        *(pytest.param(0, fault, marks=SLOW) for fault in ("cut off", "stalled", "half as if whole", "a web page")),
    ],
)
def test_a_file_of_the_hub_is_not_kept_until_it_arrives_whole(desk, server, before, fault):
    server.faults = iter([*[None] * before, *repeat(fault, 100)])
    desk.env |= {"HF_HUB_DOWNLOAD_TIMEOUT": "1"} if fault == "stalled" else {}
    status, output = desk.run("setup")
    assert (status, output.count("\n"), len(kept(desk))) == (2, 1, before), output
    assert output.startswith("teliti: Could not download sentence-transformers/")

    desk.env.pop("HF_HUB_DOWNLOAD_TIMEOUT", None)
    server.faults = iter([fault] if fault in ("wrong bytes", "cut off") else [])  # Once is mended at once.
    assert desk.run("setup")[0] == 0
    for name in "sentencepiece.bpe.model", "model.safetensors":
        assert (desk.cache / "encoder-minilm" / name).read_bytes() == server.files[name]
