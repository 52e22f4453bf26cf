"""Install addons, then test and use one of them, in a single process: python -m guest PLACES.

Two lines come by standard input: one when the database is up, and then the job. All before the job can be done ahead.
"""

import gc
import json
import os
import sys
import threading
from pathlib import Path

from . import events
from .launch import expose_odoo


def main() -> None:
    places = json.loads(sys.argv[1])
    events.open_channel(places["channel"])
    gc.disable()  # Start-up makes next to no garbage, and a quarter of its time would go to looking for it.
    expose_odoo()
    import odoo.init  # noqa: F401 (it patches libraries, so it comes before them)

    from . import install, smoke, testing
    from .conduct import Conduct

    install.configure(places["config"], places["addons"])
    sys.stdin.readline()
    install.import_installed()
    gc.freeze()
    gc.enable()
    gc.set_threshold(200_000, 20, 25)
    job = json.loads(sys.stdin.readline())
    sys.path_importer_cache.pop(places["addons"], None)  # It may have been listed while it was empty.

    if job["timeout"]:
        alarm = threading.Timer(job["timeout"], events.give_up)
        alarm.daemon = True
        alarm.start()
    if not job["test"]:
        install.install(job["install"], job["foreign"])
        testing.compile_ahead(job["install"], Path(places["config"]))
        return
    (conduct := Conduct(job["test"])).watch()
    if job["test"] in install.install(job["install"], job["foreign"]):
        testing.run_tests(job["test"], Path(places["config"]))
        # After the tests, since a sequence does not give back the numbers that it has handed out.
        events.emit("using")
        try:
            smoke.try_out(job["test"])
        except Exception as error:
            events.emit("use-broken", **events.describe(error))
    conduct.look_for_strays()


if __name__ == "__main__":
    try:
        main()
    except BaseException as error:
        events.emit("crashed", **events.describe(error))
    events.emit("finished")
    os._exit(0)  # A thread that the module left running must not keep the run open.
