"""The statuses that a request lists or implies, and the words that are akin to each."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from teliti_agent.coding import naming
from teliti_agent.coding.logic.clauses import Clause
from teliti_agent.coding.spec import Choice, FieldSpec
from teliti_agent.judge import Judge

STATES = ("state", "from", "into")
STATUS = re.compile(r"(?i)\b(status\w*|states?|stages?|tahap\w*|alur\w*|progres\w*|fase|phase)\b")
CANCELLED = re.compile(r"(?i)batal|cancel|void|withdraw|abort|abandon|scrap|ditarik|hangus|expired|kedaluwarsa")
REJECTED = re.compile(r"(?i)tolak|reject|refus|declin|denied|gagal|fail|lost|kalah|^(tidak|not|no)\b")
APPROVED = re.compile(r"(?i)setuju|approv|sign\w*.off|accept|\bacc\b|grant|lulus|lolos|pass|\bwon\b|menang")
FINISHED = re.compile(r"(?i)selesai|done|complet|clos|tutup|paid|bayar|lunas|finish|deliver|return|kembali|ambil")
RESETS = re.compile(r"(?i)draf|reset|ulang|kembalikan|reopen|revis|back|buka (lagi|kembali)")
# The words for a usual step, then its status and its button, each in English and Indonesian.
USUAL = (
    ("submit|ajukan|mengajukan", "Submitted", "Diajukan", "Submit", "Ajukan"),
    ("[ck]onfirm", "Confirmed", "Dikonfirmasi", "Confirm", "Konfirmasi"),
    ("verif", "Verified", "Diverifikasi", "Verify", "Verifikasi"),
    (r"approv|setuju|nyetuju|\bacc\b", "Approved", "Disetujui", "Approve", "Setujui"),
    ("accept|terima", "Accepted", "Diterima", "Accept", "Terima"),
    (r"\bpa(y|id)|bayar", "Paid", "Dibayar", "Pay", "Bayar"),
    ("done|finish|complet|selesai", "Done", "Selesai", "Finish", "Selesaikan"),
    ("reject|refus|declin|[tn]olak", "Rejected", "Ditolak", "Reject", "Tolak"),
    ("cancel|batal", "Cancelled", "Dibatalkan", "Cancel", "Batalkan"),
)


def evened(clause: Clause) -> Clause:
    """Set right the marks that a list of statuses cannot have, such as a button in the middle of it."""
    tokens, states = list(clause.tokens), clause.only(*STATES)
    # Among statuses with capitals, a word without one is none.
    small = [token for token in states if token.text.islower()]
    tokens = [token for token in tokens if token not in small] if len(states) - len(small) > 2 else tokens
    if [token.role for token in states] == ["into", "into"] and len(clause.only("button")) == 1:
        tokens[tokens.index(states[0])] = replace(states[0], role="from")
    for at, (before, token, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False), 1):
        listed = all(re.fullmatch(r"(?i)[\s,/]*(and|dan)?\s*", each.lead) for each in (token, after))
        if listed and "," in token.lead and token.role == "button" and before.role == after.role == "state":
            tokens[at] = replace(token, role="state")
    return replace(clause, tokens=tuple(tokens))


def status_field(fields: Sequence[FieldSpec], clauses: Sequence[Clause]) -> FieldSpec | None:
    """The field whose choices the buttons move through, if the request listed one."""
    words = [token.text for clause in clauses for token in clause.only("button", *STATES)]

    def fit(each: FieldSpec) -> float:
        named = sum(any(akin(word, choice.label) for word in words) for choice in each.choices)
        return named + 1.5 * bool(STATUS.search(each.label))

    best = max((each for each in fields if each.choices and not each.derived), key=fit, default=None)
    return best if best and fit(best) > 1 else None


def listed_states(clauses: Sequence[Clause], judge: Judge) -> tuple[Choice, ...]:
    said = [token.text for clause in clauses for token in clause.only(*STATES)]
    if len(said) < 2:
        said = _usual_states(
            [token.text for clause in clauses for token in clause.only("button")] + said, clauses, judge
        )
    while (
        len(labels := {naming.identifier(text, "state"): naming.label(text.strip()) for text in said if text.strip()})
        < 2
    ):
        said = judge.ask(
            "Which statuses does a record go through, in order? Separate them with commas.",
            "Status apa saja yang dilalui, secara berurutan? Pisahkan dengan koma.",
        ).split(",")
    return tuple(Choice(key=key, label=label[:200]) for key, label in labels.items())


def _usual_states(words: Sequence[str], clauses: Sequence[Clause], judge: Judge) -> list[str]:
    """Draft, and the status that each of the usual buttons leads to. An approval has its request and its refusal."""
    known = [[at for at, (pattern, *_) in enumerate(USUAL) if re.search(pattern, word, re.I)] for word in words]
    reached = {found[0] for found in known if found}
    if any(APPROVED.search(clause.words) for clause in clauses) and reached <= {0, 3, 7}:
        reached = {0, 3, 7}
    return ["Draft", *(judge.say(*USUAL[at][1:3]) for at in sorted(reached))] if all(known) else []


def _stem(words: str) -> str:
    kept = [
        word
        for word in naming.plain(words).split()
        if word not in ("mark", "as", "set", "to", "tandai", "jadikan", "sudah")
    ]
    return " ".join(
        re.sub(r"^(di|ter|meng|meny|mem|men|me|ber)(?=\w{3})|(?<=\w{3})(kan|i|ed|ing|e)$", "", w) for w in kept
    )


def kinship(one: str, other: str) -> float:
    """How surely "Setujui" and "Disetujui", or "Submit" and "Submitted", are one word."""
    first, second = _stem(one), _stem(other)
    negated = [bool(re.match(r"(tidak|not|un|belum)", each)) for each in (first, second)]
    near = 0.8 * fuzz.partial_ratio(first, second) if min(len(first), len(second)) > 3 else 0
    return max(fuzz.ratio(first, second), near) * (negated[0] == negated[1])


def akin(one: str, other: str) -> bool:
    return kinship(one, other) >= 75
