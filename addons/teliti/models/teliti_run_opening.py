"""Opening a run: who may, with what input, and how a retry finds the run that it repeats."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from weakref import WeakSet

from odoo import models
from odoo.exceptions import AccessError, ConcurrencyError, UserError
from psycopg2.errors import UniqueViolation

LONGEST_KEY = 200
MOST_RESTARTS = 2
# Odoo tries a request again on the same cursor, after a pause in which the winner's run may have ended.
_overtaken: WeakSet[object] = WeakSet()


@contextmanager
def first_of_its_kind(cursor: object) -> Iterator[None]:
    """Of two equal requests at the same moment, Odoo tries the loser again, and it then finds the winner's run."""
    try:
        yield
    except UniqueViolation as error:
        _overtaken.add(cursor)
        raise ConcurrencyError("The same request has just been made.") from error


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def _check_caller(self) -> None:
        if not self._may_use_teliti(self.env.user):
            raise AccessError(self.env._("Teliti is for active users who have the Invoicing right."))

    def _checked_text(self, text: object, longest: int) -> str:
        if not isinstance(text, str) or not text.strip():
            raise UserError(self.env._("Teliti needs some text here."))
        if len(text) > longest:
            raise UserError(self.env._("This text is too long. The limit is %s characters.", longest))
        if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in text):
            raise UserError(self.env._("This text has a character that cannot be stored."))
        return text.strip()

    def _run_with_key(self, key: object, text: str) -> Self:
        if not key:
            return self.browse()
        domain = [("user_id", "=", self.env.uid), ("key", "=", self._checked_text(key, LONGEST_KEY))]
        event = self.env["teliti.event"].sudo().search(domain)
        if event and event.detail.casefold() != text.casefold():
            raise UserError(self.env._("This key was already used for a different request."))
        return self.browse(event.run_id.id)

    def _unfinished_twin(self, values: dict[str, Any], conversation: models.Model) -> Self:
        same = [(name, "=", values.get(name, False)) for name in ("text", "res_model", "company_id")]
        domain = [("user_id", "=", self.env.uid), *same]
        if self.env.cr not in _overtaken:
            domain.append(("state", "in", ("queued", "running", "needs_approval")))
        if values.get("res_id"):
            domain.append(("res_id", "=", values["res_id"]))
        if conversation:
            domain.append(("conversation_id", "=", conversation.id))
        return self.search(domain, limit=1)

    def _open(self, values: dict[str, Any], conversation: models.Model, key: str | None) -> Self:
        """Store the run with the caller's user, companies, language and time zone, and log the request."""
        company = values["company_id"]
        others = [other for other in self.env.companies.ids if other != company]
        context = {"allowed_company_ids": [company, *others], "lang": self._caller_lang(), "tz": str(self.env.tz)}
        place = {name: values.get(name, False) for name in ("company_id", "res_model", "res_id")}
        request = json.dumps([values["text"], place, conversation.id])
        owner = {"user_id": self.env.uid}
        conversation = conversation or conversation._enter(owner | place)
        with first_of_its_kind(self.env.cr):
            run = self._enter(
                values
                | owner
                | {
                    "user_context": context,
                    "restarts_left": MOST_RESTARTS,
                    "conversation_id": conversation.id,
                    "number": conversation.last_number + 1,
                    "fingerprint": hashlib.sha256(request.encode()).hexdigest(),
                }
            )
        # Two requests at once both write this row, so that Odoo tries one again and it gets the next number.
        conversation._amend(last_number=run.number)
        run._log_input("request", values["text"], key)
        return run

    def _log_input(self, kind: str, text: str, key: str | None) -> None:
        with first_of_its_kind(self.env.cr):
            self._log(kind, text, key=key.strip() if key else False)

    def _caller_lang(self) -> str:
        return self.env.lang or self.env.user.lang or "en_US"
