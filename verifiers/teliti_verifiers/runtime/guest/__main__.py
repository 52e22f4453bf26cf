"""Install addons, then test and use one of them, in a single process: python -m guest JOB."""

import gc
import json
import os
import sys
import threading
from pathlib import Path

from . import events
from .launch import expose_odoo


def main() -> None:
    job = json.loads(sys.argv[1])
    events.open_channel(job["channel"])
    gc.disable()  # Start-up makes next to no garbage, and a quarter of its time would go to looking for it.
    expose_odoo()
    import odoo.init  # noqa: F401 (it patches libraries, so it comes before them)

    from . import install, testing

    install.configure(job["config"], job["addons"])
    gc.freeze()
    gc.enable()
    gc.set_threshold(200_000, 20, 25)
    sys.stdin.readline()  # The database was cloned meanwhile.

    if job["timeout"]:
        alarm = threading.Timer(job["timeout"], events.give_up)
        alarm.daemon = True
        alarm.start()
    installed = install.install(job["install"], job["foreign"])
    if job["test"] in installed:
        testing.run_tests(job["test"], Path(job["config"]))
        # After the tests, since a sequence does not give back the numbers that it has handed out.
        _try_out(job["test"])
    elif not job["test"]:
        testing.compile_ahead(job["install"], Path(job["config"]))


def _try_out(addon: str) -> None:
    from .smoke import try_out

    events.emit("using")
    try:
        try_out(addon)
    except Exception as error:
        events.emit("use-broken", **events.describe(error))


if __name__ == "__main__":
    try:
        main()
    except BaseException as error:
        events.emit("crashed", **events.describe(error))
    events.emit("finished")
    os._exit(0)  # A thread that the module left running must not keep the run open.
