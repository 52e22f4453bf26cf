"""From the words for statuses and buttons to a workflow. What they leave open follows the order of the statuses."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from teliti_agent.coding import lookup, naming
from teliti_agent.coding.logic.clauses import Clause, Token, Unreadable
from teliti_agent.coding.logic.statuses import (
    APPROVED,
    CANCELLED,
    FINISHED,
    REJECTED,
    RESETS,
    STATES,
    USUAL,
    akin,
    kinship,
)
from teliti_agent.coding.spec import Button, FieldSpec, Workflow
from teliti_agent.judge import Judge

_INFLECTED = re.compile(r"(?i)(di|me)\w+|\w+(s|ing)|approval")
_THEN = r"(?:then|finally|either|ends?|lalu|kemudian|terus|trus|akhir\w*|terakhir|->|→|>)"


@dataclass
class _Pressed:
    label: str
    target: str = ""
    sources: list[str] = field(default_factory=list)
    managers_only: bool = False


class WorkflowReader:
    def __init__(self, status: FieldSpec, clauses: Sequence[Clause], judge: Judge) -> None:
        self._status, self._clauses, self._judge = status, clauses, judge
        self._labels = {choice.key: choice.label for choice in status.choices}
        later = list(self._labels.items())[1:]
        self._void = [key for key, label in later if CANCELLED.search(label) or REJECTED.search(label)]
        self._path = [key for key in self._labels if key not in self._void]

    def read(self, taken: Collection[str]) -> Workflow:
        pressed = self._named_buttons()
        for key, label in list(self._labels.items())[1:]:
            if all(button.target != key for button in pressed):
                pressed.append(_Pressed(self._judge.say(f"Mark as {label}", f"Tandai {label}"), key))
        order = [*self._path[1:], *self._void, self._path[0]]
        pressed.sort(key=lambda button: order.index(button.target))
        self._restrict(pressed)
        buttons: dict[str, Button] = {}
        for button in pressed:
            stem = naming.python_name(button.label, "button")
            name = naming.unused(
                stem, {*buttons, *(each.removeprefix("action_") for each in taken if each.startswith("action_"))}
            )
            sources = tuple(dict.fromkeys(key for key in button.sources if key != button.target)) or self._sources(
                button.target
            )
            buttons[name] = Button(
                name=name,
                label=button.label[:200],
                sources=sources,
                target=button.target,
                managers_only=button.managers_only,
            )
        source = " … ".join(clause.quoted for clause in self._clauses)
        return Workflow(
            field=self._status.name,
            buttons=tuple(buttons.values()),
            locked=self._locked(),
            void=tuple(self._void),
            source=source,
        )

    def _named_buttons(self) -> list[_Pressed]:
        found: list[_Pressed] = []
        for clause in self._clauses:
            tokens = clause.only("button", "from", "into")
            for part in _parts(tokens):
                names = [token.text for token in part if token.role == "button"] or [""]
                targets = [self._state(token.text) for token in part if token.role == "into"]
                sources = [self._state(token.text) for token in part if token.role == "from"]
                for name in names if names[0] or targets else ():
                    label = self._label(name) if name else self._labels[targets[-1]]
                    known = next((each for each in found if akin(label, each.label) and not targets), None)
                    found += [] if known else [_Pressed(label, targets[-1] if targets and len(names) == 1 else "")]
                    (known or found[-1]).sources += sources
        for button in found:
            alike = {key: kinship(button.label, label) for key, label in self._labels.items()}
            if not button.target and max(alike.values()) >= 75:
                button.target = max(alike, key=alike.__getitem__)
        usual = (re.compile(f"(?i){pattern}") for pattern, *_ in USUAL)
        for pattern in *usual, CANCELLED, REJECTED, APPROVED, RESETS:
            states = (
                [k for k, label in self._labels.items() if pattern.search(label)]
                if pattern is not RESETS
                else self._path[:1]
            )
            for button in found:
                button.target = button.target or (states[0] if pattern.search(button.label) and states else "")
        self._by_order([button for button in found if not button.target], {button.target for button in found})
        merged: dict[tuple[str, ...], _Pressed] = {}
        for button in found:
            # "Only a manager approves" names the button "Setujui" once more.
            if button.sources or all(button.target != key[0] for key in merged):
                merged[button.target, *button.sources] = button
        return list(merged.values())

    def _label(self, words: str) -> str:
        """A button says "Approve" where the sentence said "approves", or `action_approve`."""
        words = re.sub(r"(?i)^(action|button)_(?=\w)", "", words)
        usual = next((each for each in USUAL if re.search(each[0], words, re.I)), None)
        return self._judge.say(*usual[3:]) if usual and _INFLECTED.fullmatch(words) else naming.label(words)

    def _is_other_ending(self, target: str) -> bool:
        """As "scrapped" is in "..., then repaired or scrapped"."""
        earlier, last = (re.escape(self._labels[key]) for key in self._path[-2:])
        words = " ".join([self._status.source, *(clause.words for clause in self._clauses)])
        pattern = rf"(?i){_THEN}(\W+\w+){{0,2}}\W*{earlier}\W+(or|atau)\W+{last}"
        return target == self._path[-1] and len(self._path) > 2 and bool(re.search(pattern, words))

    def _by_order(self, buttons: list[_Pressed], reached: set[str]) -> None:
        left = [key for key in self._labels if key not in reached and key != self._path[0]]
        ahead = [key for key in left if key in self._path]
        for button, key in zip(
            buttons, next((each for each in (left, ahead) if len(each) == len(buttons)), ()), strict=False
        ):
            button.target = key
        for button in (button for button in buttons if not button.target):
            names = {key: [label] for key, label in self._labels.items()}
            question = f"Which status does “{button.label}” lead to?", f"Tombol “{button.label}” menuju status apa?"
            options = self._labels | {"": self._judge.say("none of these", "bukan semuanya")}
            button.target = lookup.agreed(button.label, names, self._judge)[0] or self._judge.choose(*question, options)
            if not button.target:
                raise Unreadable

    def _sources(self, target: str) -> tuple[str, ...]:
        path = self._path
        if target == path[0]:
            return tuple(self._void or path[1:])
        if target in path:
            return (path[path.index(target) - 1 - self._is_other_ending(target)],)
        if CANCELLED.search(self._labels[target]):
            return tuple(path[:-1] if len(path) > 1 and FINISHED.search(self._labels[path[-1]]) else path)
        # A refusal is the other outcome of an approval.
        earlier = [key for key in list(self._labels)[: list(self._labels).index(target)] if key in path]
        approval = next((key for key in reversed(path[1:]) if APPROVED.search(self._labels[key])), earlier[-1])
        return (path[max(path.index(approval) - 1, 0)],)

    def _restrict(self, pressed: list[_Pressed]) -> None:
        for clause in self._clauses:
            for part in _by_role(clause.tokens):
                role = next(token for token in part if token.role == "role")
                words = [token.text for token in part if token.role == "button"]
                words = words or [token.text for token in part if token.role in ("state", "into")][-1:]
                if role.value != "manager" or (not words and any(t.role in ("do", "groups") for t in clause.tokens)):
                    continue
                meant = [b for b in pressed if any(self._names(word, b) for word in words)] if words else []
                meant = meant or [
                    b for b in pressed if any(p.search(self._labels[b.target]) for p in (APPROVED, REJECTED))
                ]
                if not meant or any(token.role == "not" for token in part):
                    raise Unreadable
                # Whoever alone may approve, alone may refuse.
                if any(APPROVED.search(self._labels[button.target]) for button in meant):
                    meant += [b for b in pressed if REJECTED.search(self._labels[b.target])]
                for button in meant:
                    button.managers_only = True

    def _names(self, word: str, button: _Pressed) -> bool:
        return akin(word, button.label) or akin(word, self._labels[button.target])

    def _locked(self) -> tuple[str, ...]:
        locked: list[str] = []
        for clause in (clause for clause in self._clauses if clause.has("lock")):
            at = next(at for at, token in enumerate(clause.tokens) if token.role == "lock")
            near = sorted(enumerate(clause.tokens), key=lambda each: abs(each[0] - at))
            named = [token for _, token in near if token.role in (*STATES, "button")]
            if not named or clause.has("var"):
                raise Unreadable
            key = self._state(named[0].text)
            # "Editable only in Draft" locks all the others.
            later = self._path[max(self._path.index(key), 1) :] if key in self._path else [key]
            locked += [*later, *(self._void if key == self._path[0] else ())]
        return tuple(dict.fromkeys(locked))

    def _state(self, words: str) -> str:
        alike = {key: kinship(words, label) for key, label in self._labels.items()}
        if max(alike.values()) >= 75:
            return max(alike, key=alike.__getitem__)
        return self._judge.choose(f"Which status is “{words}”?", f"Status mana yang dimaksud “{words}”?", self._labels)


def _parts(tokens: Sequence[Token]) -> list[list[Token]]:
    """Each button with its own statuses, which stand either all before it or all after."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        roles = [each.role for each in parts[-1]]
        whole = "button" in roles or "into" in roles
        again = token.role in roles and token.role != "from"
        restarts = token.role == "from" and whole and (roles[0] == "from" or "into" in roles) and roles[-1] != "from"
        if again or restarts:
            parts.append([])
        parts[-1].append(token)
    return parts


def _by_role(tokens: Sequence[Token]) -> list[list[Token]]:
    """The marks that go with each role: those after it if it opens the wish, else those before it."""
    roles = [at for at, token in enumerate(tokens) if token.role == "role"]
    parts = []
    for position, at in enumerate(roles):
        later = list(tokens[at : roles[position + 1] if position + 1 < len(roles) else None])
        earlier = list(tokens[roles[position - 1] + 1 if position else 0 : at + 1])
        acts = any(token.role in ("button", "do") for token in later[1:3]) and not later[1].follows_a_break
        start = max((i for i, token in enumerate(earlier) if token.follows_a_break), default=0)
        parts.append(later if acts else earlier[start:])
    return parts
