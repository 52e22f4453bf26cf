"""All users at work at once, while parts are killed or pages are timed."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import psutil

from rush.errands import carry_out, draw
from rush.invariants import breaches
from rush.site import Site, until
from teliti_agent.hosting.rpc import Session

VICTIMS = ("cron worker", "model server", "PostgreSQL", "HTTP worker", "cron worker", "PostgreSQL backend")
INVOICES = {"name": {}, "partner_id": {"fields": {"display_name": {}}}, "amount_total": {}, "state": {}}


@dataclass
class Outcome:
    states: Counter[str] = field(default_factory=Counter)
    breaches: dict[str, list[object]] = field(default_factory=dict)
    seconds: float = 0
    recoveries: list[tuple[str, float]] = field(default_factory=list)
    """For each kill, the seconds until the runs that were running had ended."""
    pages: list[float] = field(default_factory=list)


@contextmanager
def at_work(site: Site, requests: int, chance: random.Random) -> Iterator[tuple[Outcome, Callable[[], bool]]]:
    """Yields the outcome, which is filled in on leaving, and a test of whether all users have finished."""
    errands, outcome, started = draw(site, requests, chance), Outcome(), time.monotonic()

    def work(place: int, user: Session) -> None:
        for errand in errands[place :: len(site.clerks)]:
            carry_out(site, errand, user)

    with ThreadPoolExecutor(len(site.clerks)) as pool:
        users = [pool.submit(work, *each) for each in enumerate(site.clerks)]
        yield outcome, lambda: all(user.done() for user in users)
    for user in users:
        with suppress(TimeoutError):  # The invariants name the runs that did not end.
            user.result()
    # Behind a real model's texts, a user can lose patience with a run that is only waiting for its turn.
    with suppress(TimeoutError):
        until(lambda: not site.runs_in("queued", "running"))
    outcome.seconds, runs = time.monotonic() - started, [run for errand in errands for run in errand.runs]
    outcome.states.update(state for (state,) in site.sql("SELECT state FROM teliti_run WHERE id = ANY(%s)", runs))
    with site.cursor() as cursor:
        outcome.breaches = breaches(cursor, site.errands)


def kills(site: Site, requests: int, victims: Sequence[str], seed: int) -> Outcome:
    """Each is killed within half a second of a random request's end, and a model server in the middle of a text."""
    chance = random.Random(seed)

    def ended() -> int:
        return len(site.sql("SELECT FROM teliti_run WHERE state NOT IN ('queued', 'running')"))

    before = ended()
    with at_work(site, requests, chance) as (outcome, finished):
        points = sorted(before + chance.randrange(requests * 3 // 4) for _victim in victims)
        for point, victim in zip(points, victims, strict=True):
            until(lambda point=point: ended() > point or finished())
            time.sleep(chance.random() / 2)
            if victim == "model server":
                until(lambda: site.front.midway or finished(), 0.02)
            running, killed = set(site.runs_in("running")), time.monotonic()
            kill(site, victim, chance)
            until(lambda running=running: running.isdisjoint(site.runs_in("queued", "running")))
            outcome.recoveries.append((victim, time.monotonic() - killed))
    return outcome


def kill(site: Site, victim: str, chance: random.Random) -> None:
    """Odoo replaces its own workers. The rest is started again here, as systemd would."""
    if victim == "model server":
        for server in site.front.servers:
            server.kill()
        for server in site.front.servers:
            server.start()
    elif victim.endswith("worker"):
        workers = until(lambda: site.workers(cron=victim == "cron worker"))
        _kill_all([workers[int(chance.random() * len(workers))]])
    else:
        processes = site.postgres()
        backends = [each for each in processes[1:] if _serves_odoo(each)]
        _kill_all(processes if victim == "PostgreSQL" else backends[:1])
        if (status := site.up.process.wait(120)) != 2:
            raise RuntimeError(f"teliti up ended with status {status}:\n{site.up.errors}")
        site.start()


def crowd(site: Site, requests: int, seed: int) -> Outcome:
    with at_work(site, requests, random.Random(seed)) as (outcome, finished):
        while not finished():
            outcome.pages.append(page_seconds(site))
    return outcome


def page_seconds(site: Site) -> float:
    """What Odoo's list of invoices reads, after a user's pause."""
    time.sleep(0.2)
    started = time.monotonic()
    site.approvers[0]("account.move", "web_search_read", [("move_type", "=", "out_invoice")], INVOICES, limit=80)
    return time.monotonic() - started


def _serves_odoo(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return "odoo postgres" in " ".join(process.cmdline())
    return False


def _kill_all(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
