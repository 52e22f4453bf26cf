"""Kill a real upgrade at each of its steps, and see what that leaves."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click
import psutil
from practice_site import Site, open_site, write_shelf

BOOKS = 1000


@click.command("deploy-kills")
def deploy_kills() -> None:
    """Kill `teliti deploy` at each of its progress lines. The site must be the old version or the new, and whole."""
    with tempfile.TemporaryDirectory(prefix="teliti-") as folder, open_site(Path(folder)) as site:
        site.run(site.command(write_shelf(site.folder / "one", 1), "--yes")).check_returncode()
        site.sql(f"INSERT INTO shelf_book (name) SELECT 'book ' || n FROM generate_series(1, {BOOKS}) n")
        restore, old = site.save(), site.state()
        command, started = site.command(write_shelf(site.folder / "two", 2), "--yes"), time.monotonic()
        (whole := site.run(command)).check_returncode()
        click.echo(f"An upgrade that is left alone takes {time.monotonic() - started:.1f} s.")
        new, results = site.state(), []

        def judge(title: str, seconds: float) -> None:
            results.append(found := _version(site, old, new))
            click.echo(f"{title:58} {found:6} settled in {seconds:.2f} s")

        for line in whole.stderr.splitlines():
            restore()
            judge(line, site.kill_at(command, line))
        restore()
        judge("Halfway through the upgrade, after a commit", site.kill_at(command, "Upgrading", _until_committed(site)))
        restore()
        with _held_up(site) as hold:
            judge("Between the folder's switch and the database's", site.kill_at(command, "Switching the data", hold))
        restore()
        with _held_up(site, power_cut=True) as hold:
            site.kill_at(command, "Switching the data", hold)
            closed = site.sql("SELECT NOT datallowconn FROM pg_database WHERE datname = 'shop'", "postgres") == [
                (True,)
            ]
            seconds = site.kill_at(command, "Verifying")
            judge(f"The same, watcher too: {'closed' if closed else 'OPEN'} until the next run", seconds)
    broken = results.count("BROKEN")
    click.echo(
        f"{len(results) - broken} of {len(results)} whole: {results.count('old')} old, {results.count('new')} new."
    )
    if broken or not closed:
        raise SystemExit(1)


def _version(site: Site, old: dict[str, Any], new: dict[str, Any]) -> str:
    """The old version has the very same dump. The new one differs from run to run in its timestamps."""
    state = site.state()
    if state == old:
        return "old"
    if state | {"dump": ""} != new | {"dump": ""} or state["damaged files"]:
        return "BROKEN"
    facts = {
        "SELECT state, latest_version FROM ir_module_module WHERE name = 'shelf'": [("installed", "19.0.2.0.0")],
        "SELECT count(*) FROM shelf_book WHERE to_jsonb(shelf_book) ->> 'code' = upper(name)": [(BOOKS,)],
        "SELECT count(*) FROM ir_attachment WHERE name = 'migrated'": [(1,)],
    }
    return "new" if all(site.sql(query) == rows for query, rows in facts.items()) else "BROKEN"


def _until_committed(site: Site) -> Callable[[str], None]:
    def wait(line: str) -> None:
        if line.startswith("Upgrading"):
            [(copy,)] = site.sql("SELECT datname FROM pg_database WHERE datname LIKE 'teliti_deploy%'", "postgres")
            while not site.sql(
                "SELECT 1 FROM information_schema.columns WHERE table_name = 'shelf_book' AND column_name = 'code'",
                copy,
            ):
                time.sleep(0.01)

    return wait


@contextmanager
def _held_up(site: Site, power_cut: bool = False) -> Iterator[Callable[[str], None]]:
    """The two switches are a millisecond apart. A lock on the database's entry keeps the second waiting."""
    with ExitStack() as held:
        session = held.enter_context(site.server.connect(application="site"))

        def hold(line: str) -> None:
            if line.startswith("Upgrading"):
                session.rows("BEGIN; COMMENT ON DATABASE shop IS 'held'")
            elif line.startswith("Switching the data") and power_cut:
                watchers = [each for each in psutil.process_iter(["cmdline"]) if _watches(each.info["cmdline"], site)]
                [watcher] = watchers
                watcher.kill()

        yield hold


def _watches(arguments: list[str] | None, site: Site) -> bool:
    return (arguments or [])[-2:] == ["teliti_agent.deploying.journal", str(site.addons.resolve())]


if __name__ == "__main__":
    deploy_kills()
