"""Try one use of a module, and tell a fault of the module from a refusal of made-up values."""

import re
import signal
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Literal, NamedTuple

from odoo.exceptions import AccessError, UserError
from odoo.modules.module import Manifest

from . import events
from .samples import MARK

NOWHERE = "", 1
STEP_SECONDS, TOTAL_SECONDS = 20, 90
# What no value that a user can enter would cause.
CERTAIN = re.compile(
    r"(NameError|ImportError|ModuleNotFoundError|RecursionError|UndefinedColumn|UndefinedTable|AmbiguousColumn):"
    r"|(AttributeError|TypeError): (?!.*\b(bool|NoneType|False|None)\b)"
    r"|.*(Invalid field|Wrong value for|External ID not found|failed to assign|because it is not stored|can't adapt)"
    r"|UserError: No default view of type"
    r"|.*(Expected singleton: [\w.]+\(\d+, |Template not found|syntax error at)|KeyError: '\w+(\.\w+)+'$",
    re.DOTALL,
)


class Overdue(BaseException):
    """Not an `Exception`, which the code under way might catch."""


class Failure(NamedTuple):
    blame: Literal["certain", "crash", "denied", "refused"]
    """A `crash` is a fault only where the values are ones that a user could have entered."""
    error: dict[str, Any]

    @property
    def text(self) -> str:
        return f"{self.error['kind']}: {self.error['text']}"


def _overdue(*_: object) -> None:
    raise Overdue(f"it took more than {STEP_SECONDS} s")


class Attempts:
    def __init__(self, env: Any, addon: str) -> None:
        self.env, self.addon, self.manifest = env, addon, Manifest.for_addon(addon)
        self.folder = Path(self.manifest.path)
        self._deadline = time.monotonic() + TOTAL_SECONDS
        signal.signal(signal.SIGALRM, _overdue)

    def __call__(self, use: Callable[[], object], keep: bool = False) -> Failure | None:
        """What it writes is undone, unless it is to be kept."""
        try:
            if time.monotonic() > self._deadline:
                raise Overdue(f"the {TOTAL_SECONDS} s for trying the module out were over")
            signal.alarm(STEP_SECONDS)
            with self.env.cr.savepoint() as savepoint:
                self.env.invalidate_all()
                use()
                self.env.flush_all()
                if not keep:
                    savepoint.rollback()
        except (Exception, Overdue, SystemExit) as error:
            signal.alarm(0)
            failure = self._judge(error)
            if isinstance(error, Overdue) and self.is_in_module(failure):
                events.emit("stuck", **failure.error)
            return failure
        finally:
            signal.alarm(0)
        return None

    def stage(self, uses: Callable[[], None], doing: str) -> None:
        """Even finding out what to try runs the module's code, which may fail."""
        try:
            with self.env.cr.savepoint():
                uses()
        except Exception as error:
            failure = self._judge(error)
            self.report(failure, doing, NOWHERE, ("certain",) if self.is_in_module(failure) else ())

    def _judge(self, error: BaseException) -> Failure:
        described = events.describe(error)
        text = f"{described['kind']}: {described['text']}"
        if isinstance(error, AccessError):
            # A record rule may well keep a user from a made-up record. An access row is about the whole model.
            denied = re.search(r"You are not allowed to access .*?\(([\w.]+)\)", str(error))
            is_own = denied and self.env[denied[1]]._original_module == self.addon
            return Failure("denied" if is_own else "refused", described)
        # QWeb looks the last name of a t-field up among the record's fields.
        lacks_field = described["kind"] == "KeyError" and f'.{described["text"][1:-1]}"' in described["element"]
        if (CERTAIN.match(text) or lacks_field) and not re.search(rf"{MARK}\d", text.replace(str(self.folder), "")):
            return Failure("certain", described)
        outside = {"OSError", "IntegrityError", "DataError", "Overdue", "SystemExit", "CannotMakeUp", "RuntimeError"}
        if isinstance(error, UserError) or outside & set(described["kinds"]) or re.search(rf"{MARK}\d", text):
            return Failure("refused", described)
        return Failure("crash", described)

    def is_in_module(self, failure: Failure) -> bool:
        return any(Path(file).is_relative_to(self.folder) for file, _ in failure.error["places"])

    def report(
        self, failure: Failure | None, doing: str, place: events.Place, faults: Collection[str], rule: str = "use-error"
    ) -> None:
        """`faults` are the kinds of blame that fail the module here."""
        if not failure:
            events.emit("used", doing=doing)
        elif failure.blame in faults:
            rule = "use-denied" if failure.blame == "denied" else rule
            places = [*failure.error["frames"], *self._in_template(failure), *failure.error["places"], place]
            # Lacking rights, a user is stopped by the view that shows a field, not by the field.
            places = [place] if failure.blame == "denied" else places
            events.emit("broke", rule=rule, doing=doing, **{**failure.error, "places": places})
        else:
            self.pass_over(doing, failure.error["text"] if failure.blame == "refused" else failure.text, place)

    def pass_over(self, doing: str, reason: str, place: events.Place) -> None:
        events.emit("unexercised", doing=doing, text=reason.partition("\n")[0], places=[place])

    def find(self, text: str) -> list[events.Place]:
        """Where the module's data files have this text."""
        places = []
        for name in self.manifest["data"]:
            content = (self.folder / name).read_text(encoding="utf-8", errors="replace")
            if text in content:
                places.append((str(self.folder / name), content.count("\n", 0, content.index(text)) + 1))
        return places

    def place_of(self, record: Any) -> events.Place:
        name = record.get_external_id()[record.id].partition(".")[2]
        return (self.find(f'id="{name}"') or self.find(name) or [NOWHERE])[0]

    def _in_template(self, failure: Failure) -> list[events.Place]:
        """QWeb names the element that it was rendering, but not its file."""
        element = failure.error["element"]
        return [place for attribute in re.findall(r't-[\w-]+="[^"]+"', element) for place in self.find(attribute)]
