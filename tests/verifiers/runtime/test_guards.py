"""What a module cannot reach, use up or leave behind."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from teliti_verifiers.runtime import limits, stage

VERIFY = """
import signal, sys
from teliti_verifiers.chain import Options, verify
signal.signal(signal.SIGINT, signal.default_int_handler)
verify(sys.argv[1], stages=["runtime"], options=Options(sandbox=sys.argv[2] == "True"))
"""


def test_a_module_is_confined(addon, runtime, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMPLE_SECRET", "1")
    (private := tmp_path / "addons/private.txt").parent.mkdir()
    private.touch()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        tests = f"""
            def test_network(self):
                import socket
                self.assertEqual([name for _, name in socket.if_nameindex()], ["lo"])
                with self.assertRaises(ConnectionRefusedError):
                    socket.create_connection({listener.getsockname()}, timeout=5)
            def test_environment(self):
                self.assertNotIn("SAMPLE_SECRET", os.environ)
            def test_files(self):
                here = os.path.dirname(__file__)
                for path in ({str(private)!r}, {__file__!r}, here + "/../link", here + "/../../private.txt"):
                    self.assertFalse(os.path.exists(path), path)
            def test_writing(self):
                import odoo, sys
                for folder in ("/", "/dev", os.path.dirname(__file__), *odoo.__path__, sys.prefix, sys.pycache_prefix):
                    self.assertFalse(os.access(folder, os.W_OK), folder)
            def test_privileges(self):
                status = dict(line.split(":\\t", 1) for line in open("/proc/self/status").read().splitlines())
                self.assertNotIn("0", status["Uid"].split())
                self.assertEqual((int(status["CapPrm"], 16), status["NoNewPrivs"]), (0, "1"))
            def test_processes(self):
                self.assertLess(len([name for name in os.listdir("/proc") if name.isdigit()]), 4)
            def test_threads(self):
                import threading
                done = threading.Event()
                self.addCleanup(done.set)
                with self.assertRaisesRegex(RuntimeError, "can't start new thread"):
                    for _ in range(600):
                        threading.Thread(target=done.wait).start()
            def test_role(self):
                self.cr.execute("SELECT rolsuper, rolcreatedb, rolcreaterole FROM pg_roles WHERE rolname = user")
                self.assertEqual(self.cr.fetchall(), [(False, False, False)])
                self.cr.execute("SELECT datname FROM pg_database ORDER BY 1")
                self.assertEqual(self.cr.fetchall(), [("postgres",), ("teliti",)])
            def test_superuser(self):
                import psycopg2
                with self.assertRaisesRegex(psycopg2.OperationalError, "pg_hba"):
                    psycopg2.connect(host=self.cr.connection.info.host, user="postgres", dbname="postgres")
        """
        module = addon(tests=tests)
        (module / "link").symlink_to(private)
        for path in (module, *module.rglob("*.py")):
            path.chmod(0o700)
        report = runtime(module)
    assert (report.findings, report.stages[-1].note) == ((), "installed, 9 tests passed; 2 uses worked")


def test_a_hanging_test_is_stopped_and_named(addon, runtime):
    (finding,) = runtime(addon(tests="def test_it(self):\n    time.sleep(600)"), timeout=6).findings
    assert (finding.rule, finding.file, finding.line) == ("timeout", "tests/test_it.py", 5)
    assert "TestIt.test_it" in finding.message


def test_memory_is_capped_across_forks(addon, runtime, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 2**29)
    tests = "def test_it(self):\n    os.fork(), os.fork()\n    hoard = b'x' * 2**27\n    time.sleep(60)"
    assert {finding.rule for finding in runtime(addon(tests=tests)).findings} == {"memory-limit", "stray-process"}


def test_disk_is_capped(addon, runtime, monkeypatch):
    monkeypatch.setattr(limits, "DISK", 2**27)
    tests = "def test_it(self):\n    open('/tmp/big', 'wb').write(b'x' * 2**27)\n    time.sleep(60)"
    assert [finding.rule for finding in runtime(addon(tests=tests)).findings] == ["disk-limit"]


def test_a_loop_at_import_is_stopped(addon, runtime):
    report = runtime(addon(code="while True: pass"), timeout=5)
    assert (report.verdict, [finding.rule for finding in report.findings]) == ("FAIL", ["timeout"])


def test_a_loop_that_only_use_reaches_is_no_pass(addon, runtime):
    code = """\
        def create(self, values):
            __import__("signal").alarm(1)  # Spares the test the wait.
            while True: pass
        Note.create = create
    """
    report = runtime(addon(code=code))
    errors = [(each.rule, each.file, each.line) for each in report.findings if each.severity == "error"]
    assert (report.verdict, errors) == ("FAIL", [("timeout", "note.py", 11)])


def test_writing_outside_is_stopped_and_is_no_pass_even_if_the_error_is_caught(addon, runtime, tmp_path):
    (kept := tmp_path / "kept").write_text("mine")
    code = f"""\
        import contextlib, pathlib
        with contextlib.suppress(OSError): open({str(tmp_path / "new")!r}, "w")
        def install(env):
            with contextlib.suppress(OSError): pathlib.Path({str(kept)!r}).write_text("theirs")
            with contextlib.suppress(OSError): pathlib.Path(__file__).parents[1].joinpath("beside").touch()
    """
    report = runtime(addon(code=code, files={"__init__.py": "from .note import install"}, post_init_hook="install"))
    found = [(finding.rule, finding.line) for finding in report.findings]
    assert (report.verdict, found) == ("FAIL", [("writes-outside", line) for line in (10, 12, 13)])
    assert str(kept) in report.findings[1].message
    assert (kept.read_text(), (tmp_path / "new").exists(), (tmp_path / "addons/beside").exists()) == (
        "mine",
        False,
        False,
    )


def test_forked_and_detached_processes_end_with_the_run_and_are_no_pass(addon, runtime):
    nap = f"60.{os.getpid()}"
    code = f"""\
        import os, subprocess
        for _ in range(3): os.fork() or os.execvp("sleep", ["sleep", "{nap}"])
        subprocess.run(["setsid", "--fork", "sleep", "{nap}"], check=True)
    """
    report = runtime(addon(code=code))
    found = [(finding.rule, finding.line) for finding in report.findings]
    assert (report.verdict, found) == ("FAIL", [("stray-process", 10), ("stray-process", 11)])
    wait_until(lambda: all(each.info["cmdline"] != ["sleep", nap] for each in psutil.process_iter(["cmdline"])), 10)


def test_temporary_files_and_programs_that_end_are_no_misconduct(addon, runtime):
    tests = """
        def test_it(self):
            import pathlib, shutil, subprocess, tempfile
            with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile(), tempfile.NamedTemporaryFile():
                (deep := pathlib.Path(folder, "a/b")).mkdir(parents=True)
                shutil.move(shutil.copy(__file__, deep), folder)
            open(os.devnull, "w").close()
            self.env["ir.attachment"].create({"name": "a", "raw": b"a"})
            subprocess.run(["true"], stdout=subprocess.DEVNULL, check=True)
    """
    report = runtime(addon(tests=tests))
    assert (report.verdict, report.findings) == ("PASS", ())


def test_runs_at_once_share_nothing(addon, runtime):
    tests = """
        def test_it(self):
            with self.registry.cursor() as cursor:
                cursor.execute("CREATE TABLE only_once ()")
    """
    with ThreadPoolExecutor() as pool:
        assert [report.verdict for report in pool.map(runtime, [addon(tests=tests)] * 3)] == ["PASS"] * 3


@pytest.mark.parametrize(
    ("ending", "confined"),
    [(signal.SIGINT, True), (signal.SIGTERM, True), (signal.SIGKILL, True), (signal.SIGKILL, False)],
)
def test_nothing_is_left_behind(addon, ending, confined):
    module = addon(tests="def test_it(self): self.cr.execute('SELECT pg_sleep(600)')")
    # Not under tmp_path, which is too long for a socket and closed to root's PostgreSQL.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        command = [sys.executable, "-c", VERIFY, module, str(confined)]
        run = psutil.Popen(command, env={**os.environ, "TMPDIR": folder}, stderr=subprocess.DEVNULL)
        try:
            wait_until(lambda: run.poll() is not None or has_started(folder), 600)
            time.sleep(0.5)
            family = run.children(recursive=True)
            run.send_signal(ending)
            assert run.wait(30) != 0
        finally:
            with suppress(psutil.NoSuchProcess):
                run.kill()
        assert len(family) > 5
        wait_until(lambda: not any(map(is_alive, family)) and not any(Path(folder).iterdir()), 10)


def test_without_a_working_sandbox_there_is_no_verdict_unless_opted_out(addon, runtime, tmp_path, monkeypatch):
    (bwrap := tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create a namespace'; exit 1")
    bwrap.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    report = runtime(addon())
    assert report.verdict == "ERROR"
    assert "No permissions" in report.error and "--no-sandbox" in report.error
    report = runtime(addon(), sandbox=False)
    assert (report.verdict, report.stages[-1].note) == (
        "PASS",
        "installed, no tests; 2 uses worked; without the sandbox",
    )


@pytest.mark.parametrize("damage", ["global/pg_control", "base"])
def test_a_damaged_template_is_not_the_fault_of_the_module(addon, runtime, tmp_path, monkeypatch, damage):
    template = shutil.copytree(stage.template_for(stage.Stack.set_up(), []), tmp_path / "template")
    (template / "cluster" / damage).rename(tmp_path / "lost")
    monkeypatch.setattr(stage, "template_for", lambda *_: template)
    assert runtime(addon()).verdict == "ERROR"


def has_started(folder):
    with suppress(FileNotFoundError):
        return any(b'"started"' in file.read_bytes() for file in Path(folder).glob("*/events"))
    return False


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
