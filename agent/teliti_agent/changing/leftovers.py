"""Words of the request that no change came from. None is passed over in silence."""

from collections.abc import Sequence
from itertools import pairwise

from teliti_agent.changing.clauses import targets
from teliti_agent.changing.examples import load_examples
from teliti_agent.changing.words import VIEWS, VOID, Token
from teliti_agent.coding.doubts import FAINT, LIKELY
from teliti_agent.coding.features import FEATURE_WORDS, RULE_WORDS
from teliti_agent.coding.recall import load_tagger
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal

_GOES_ON = ("so", "jadi", "jd", "makanya", "maka", "add", "tambah", "make", "buat", "bikin")


class Leftovers:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self.background: list[str] = []
        """What was taken to ask for nothing. The user is shown it."""
        self._doubtful: list[Token] = []

    def decline(self, parts: Sequence[str]) -> None:
        if parts:
            listed = "; ".join(f"“{part}”" for part in parts)
            raise Refusal(
                self._judge.say(
                    f"I cannot do {listed}, so nothing was changed. I add fields and choices; set required, unique,"
                    " read-only, a label, help or a default; and show, hide or move a field.",
                    f"Saya belum bisa mengerjakan {listed}, jadi tidak ada yang diubah. Yang bisa: menambah field dan"
                    " pilihan; mengatur wajib, unik, readonly, label, help atau default; serta menampilkan,"
                    " menyembunyikan atau memindahkan field.",
                )
            )

    def settle(self, request: str, unused: Sequence[Token], reading: str = "") -> None:
        """Go on only if the user says that these words can be left out. `reading` is what would then be done."""
        if not unused:
            return
        tokens = sorted(unused, key=lambda token: token.start)
        gaps = [(one.end, other.start) for one, other in pairwise(tokens) if other.start - one.end > 12]
        starts, ends = [tokens[0].start, *(start for _, start in gaps)], [*(end for end, _ in gaps), tokens[-1].end]
        parts = [" ".join(request[start:end].split()) for start, end in zip(starts, ends, strict=True)]
        listed = ", ".join(f"“{part}”" for part in parts)
        doing = f" ({reading})" * bool(reading)
        question = (
            f"I did not use {listed}. Go on without that{doing}?",
            f"{listed} tidak saya pakai. Lanjutkan tanpa bagian itu{doing}?",
        )
        if not self._judge.confirm(*question):
            self.decline(parts)
        self.background += parts

    def aside(self, request: str, tokens: Sequence[Token]) -> None:
        """A clause that reads as no change. A reason asks for nothing, but a purpose may: "so that it is emailed"."""
        opening = next((token for token in tokens if token.sort not in VOID or token.sort == "purpose"), None)
        said = [token for token in tokens if token.sort not in VOID]
        if not opening or not said:
            return
        words = request[opening.start : said[-1].end]
        if opening.sort == "reason" and not _asks_for_more(said):
            self.background.append(words)
            return
        tagging = load_tagger().tag(request)
        wish = tagging.odds("x")
        inside = [at for at, (start, _) in enumerate(tagging.words.bounds) if opening.start <= start < said[-1].end]
        odds = float(wish[inside].max()) if inside else 1
        tells = any(token.sort in VIEWS or token.stem in load_examples().cues["other", 0] for token in said)
        if (
            opening.sort == "purpose"
            and odds < FAINT
            and not (tells or FEATURE_WORDS.search(words) or RULE_WORDS.search(words))
        ):
            self.background.append(words)
        elif inside and wish[inside].mean() >= LIKELY:
            self.decline([words])
        else:
            self._doubtful.append(Token(opening.start, said[-1].end, words, ""))

    def close(self, request: str, has_changes: bool) -> None:
        """Ask about the clauses that were not understood, unless nothing would be left without them."""
        if not has_changes:
            self.decline([token.text for token in self._doubtful])
        self.settle(request, self._doubtful)


def _asks_for_more(reason: Sequence[Token]) -> bool:
    """Nothing parts "because it is often empty" from "so show it in the list" but the words themselves."""
    has_name = any(targets(token, "field") for token in reason)
    return has_name or any(token.sort in (*VIEWS, "after", "before") or token.stem in _GOES_ON for token in reason)
