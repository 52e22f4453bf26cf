"""Run another of the guest's programs in a trial, on a database that is already up."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress

from teliti_verifiers.environment.sandbox import Process
from teliti_verifiers.runtime.limits import Limit
from teliti_verifiers.runtime.trial import Transcript, Trial, parse_event


def run_guest(
    trial: Trial, program: str, job: Mapping[str, object], wait: Callable[[Process], Limit | None]
) -> Transcript:
    """The job goes in by standard input, since it may hold a password, and anyone can read a command line."""
    with (trial.sandbox.folder / f"{program}.events").open("w+b") as channel:
        places = {"config": str(trial.config), "addons": str(trial.addons), "channel": channel.fileno()}
        odoo = trial.start_python(["-m", f"guest.{program}"], pass_fds=[channel.fileno()])
        assert odoo.stdin
        with suppress(BrokenPipeError), odoo.stdin:
            odoo.stdin.write(json.dumps({**places, **job}).encode())
        exceeded = wait(odoo)
        channel.seek(0)
        events = list(filter(None, map(parse_event, channel.read(2**26).splitlines())))
    if any(event["event"] == "overdue" for event in events):
        exceeded = "time"
    return Transcript(events, exceeded, odoo.returncode, trial.last_error())
