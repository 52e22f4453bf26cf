"""Open an installed module's screens in Chromium, as an ordinary user of its groups."""

import threading
from functools import partial
from pathlib import Path
from typing import Any

from odoo import SUPERUSER_ID, api, http
from odoo.modules.registry import Registry
from odoo.service.server import ThreadedWSGIServerReloadable
from odoo.tools import config

from . import events, records
from .attempts import NOWHERE
from .chromium import Chromium
from .itinerary import Stop, stops
from .stacks import places_in
from .visit import Visit

MAX_STOPS, MAX_TABS = 60, 12
# With these a module turns a user away on purpose.
REFUSALS = ("UserError", "ValidationError", "RedirectWarning")

Error = dict[str, Any]


def browse(addon: str, program: str) -> None:
    with Registry(config["db_name"][0]).cursor() as cursor:
        visit = Visit(api.Environment(cursor, SUPERUSER_ID, {"lang": "en_US"}), addon)
        if failure := visit.attempt(visit.sign_up, keep=True):
            raise RuntimeError(f"no user could be made: {failure.text}")
        for model in visit.models:
            visit.attempt.stage(partial(records.create, visit, visit.env[model._name]), f"creating {model._name}")
        itinerary, session = list(stops(visit)), _log_in(visit)
        # Left to the first page, a slow machine's time for this would count as the page's.
        bundle = visit.root["ir.qweb"]._get_asset_bundle("web.assets_web")
        bundle.js()
        bundle.css()
    Registry(config["db_name"][0]).signal_changes()
    tour = Tour(Chromium(program), _serve(), session, visit.attempt.folder)
    if tour.load():
        for stop in itinerary[:MAX_STOPS]:
            tour.visit(stop)
        if left := itinerary[MAX_STOPS:]:
            events.emit("unseen", doing=f"{len(left)} more screens", text=f"the limit is {MAX_STOPS}", places=[])


def _log_in(visit: Visit) -> str:
    """The made-up user has no password, so it is given a session, as Odoo's own tests do."""
    session, user = http.root.session_store.new(), visit.env.user
    session.update(http.get_default_session(), db=config["db_name"][0], pre_login=user.login, pre_uid=user.id)
    session.finalize(visit.env)
    session.should_rotate = False
    http.root.session_store.save(session)
    return str(session.sid)


def _serve() -> str:
    server = ThreadedWSGIServerReloadable("127.0.0.1", 0, http.root)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


class Tour:
    def __init__(self, browser: Chromium, origin: str, session: str, folder: Path) -> None:
        self._browser, self._origin, self._folder = browser, origin, folder
        self._is_fresh = False
        browser.send("Network.setCookie", name="session_id", value=session, url=origin)
        script = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
        browser.send("Page.addScriptToEvaluateOnNewDocument", source=script)

    def load(self) -> bool:
        """Whether the web client starts."""
        events.emit("opening", doing="loading the web client", places=[])
        self._browser.send("Page.navigate", url=f"{self._origin}/odoo")
        if errors := self._browser.call("teliti.started"):
            self._report(errors[0], "loading the web client", NOWHERE, True)
            self._picture("client")
        self._is_fresh = not errors
        return self._is_fresh

    def visit(self, stop: Stop) -> None:
        if not self._is_fresh and not self.load():
            raise RuntimeError("the web client does not start again")
        doing = f"opening the {'empty form' if stop.kind == 'new' else stop.kind} of {stop.name}"
        events.emit("opening", doing=doing, places=[stop.place])
        kind = "form" if stop.kind == "new" else stop.kind
        errors = self._browser.call("teliti.open", stop._asdict() | {"kind": kind})
        self._picture(f"{stop.name}.{stop.kind}")
        if not errors and kind == "form":
            errors = self._tabs(stop)
        if errors:
            self._report(errors[0], doing, stop.place, stop.is_direct)
        # An error leaves its dialog, a wizard is one, and leaving an unsaved form would save it.
        self._is_fresh = not errors and not (kind == "form" and not stop.record)

    def _tabs(self, stop: Stop) -> list[Error]:
        """A tab is drawn only once it is chosen."""
        for position, (title, is_open) in enumerate(self._browser.call("teliti.tabs")[:MAX_TABS]):
            if not is_open:
                errors: list[Error] = self._browser.call("teliti.openTab", position)
                if errors or (stop.kind == "form" and self._browser.call("teliti.tabShows", stop.fields)):
                    self._picture(f"{stop.name}.{stop.kind}.{position + 1}-{title.lower()}")
                if errors:
                    return errors
        return []

    def _picture(self, name: str) -> None:
        events.emit("picture", name=name, png=self._browser.send("Page.captureScreenshot")["data"])

    def _report(self, error: Error, doing: str, place: events.Place, is_direct: bool) -> None:
        kind = error["kind"].rpartition(".")[2]
        places = [*places_in(error["stack"], self._origin, self._folder), place]
        is_excused = error.get("server") and (kind in REFUSALS or not is_direct)
        events.emit(
            "unseen" if is_excused else "client-error", doing=doing, text=f"{kind}: {error['text']}", places=places
        )
