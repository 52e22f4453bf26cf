"""The start and the end of a program that `run_guest` starts."""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from . import events
from .launch import expose_odoo, lend_libraries

Job = dict[str, Any]


def run(work: Callable[[Job], None]) -> None:
    """Odoo is importable and configured only once `work` is called."""
    job = json.load(sys.stdin)
    events.open_channel(job["channel"])
    try:
        os.environ.update(job.get("variables", {}))
        gc.set_threshold(200_000, 20, 25)
        lend_libraries()
        expose_odoo()
        import odoo.init  # noqa: F401 (it patches libraries, so it comes before them)

        from .install import configure

        configure(job["config"], job["addons"])
        if job["timeout"]:
            alarm = threading.Timer(job["timeout"], events.give_up)
            alarm.daemon = True
            alarm.start()
        work(job)
    except BaseException as error:
        events.emit("crashed", **events.describe(error))
    events.emit("finished")
    os._exit(0)  # A thread that the module left running must not keep the run open.
