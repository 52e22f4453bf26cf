"""Choose the next repair: from memory, from code's candidates with the model as second reader, or by asking."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from teliti_agent.fixing import guard, prompts, remembered, rewriting
from teliti_agent.fixing.bench import Bench
from teliti_agent.fixing.proposals import propose
from teliti_agent.fixing.repair import CERTAIN, LIKELY, MARGIN, SURE, Draft, Repair, applied
from teliti_agent.fixing.site import Site
from teliti_agent.fixing.trial import cause, objection
from teliti_agent.judge import Judge
from teliti_agent.memory.lessons import Lessons
from teliti_agent.questions import NeedsAnswer, Question
from teliti_agent.rules import Refusal
from teliti_verifiers import Finding

AGREED = 0.5
MAX_CANDIDATES = 5
NONE = "none of these"


@dataclass(frozen=True)
class Choice:
    site: Site
    repair: Repair
    edits: Draft
    by: str = "code"


class Chooser:
    def __init__(self, bench: Bench, judge: Judge, lessons: Lessons, can_ask: bool, say: Callable[[str], None]) -> None:
        self._bench, self._judge, self._lessons, self._can_ask, self._say = bench, judge, lessons, can_ask, say
        self.rolled_back: list[str] = []
        self.questions: list[Question] = []
        """Those that nobody was there to answer."""
        self._settled: set[tuple[object, str]] = set()
        self._stuck: set[tuple[object, str]] = set()

    def choose(self, findings: Sequence[Finding]) -> Choice | None:
        """One repair may clear away other findings, so all that is sure comes before any guess or question."""
        self.questions = []
        doubtful = []
        for finding in sorted(findings, key=lambda finding: (cause(finding), finding.file) in self._stuck):
            site = Site(self._bench.subject, finding)
            proposed = self._proposed(site)
            for choice in self._working(site, remembered.recall(site, self._lessons, proposed)):
                return replace(choice, by="memory")
            if (working := self._working(site, proposed)) and _stands_out(working, SURE):
                return self._settle(working[0])
            self._stuck.add((cause(finding), finding.file))
            doubtful.append((site, working))
        for site, working in doubtful:
            if working and self._model_agrees(working):
                return self._settle(replace(working[0], by="model"))
            # Unless it is about syntax, a rewritten line is of no use without a user to judge it.
            if not working and self._judge.model and (self._can_ask or rewriting.is_about_syntax(site)):
                written = rewriting.rewrite(site, self._judge, self._past())
                working = [replace(choice, by="model") for choice in self._working(site, written)]
                if working and _stands_out(working, SURE):
                    return working[0]
            if working and (answer := self._ask(working)):
                return self._settle(replace(answer, by="you"))
            if working and self._can_ask:
                break
        return None

    def sure(self, finding: Finding) -> Choice | None:
        site = Site(self._bench.subject, finding)
        working = self._working(site, self._proposed(site))
        return working[0] if working and _stands_out(working, SURE) else None

    def _proposed(self, site: Site) -> list[Repair]:
        def weighed(repair: Repair) -> Repair:
            return replace(repair, odds=CERTAIN) if (cause(site.finding), repair.summary) in self._settled else repair

        return sorted(map(weighed, propose(site)), key=lambda repair: -repair.odds)

    def _working(self, site: Site, repairs: Iterable[Repair]) -> list[Choice]:
        """Try each on the copy, and roll it back. Once one is sure, only its rivals are worth the time."""
        working: list[Choice] = []
        tried: set[str] = set()
        for repair in repairs:
            best = working[0].repair.odds if working else 0
            if len(tried) == 2 * MAX_CANDIDATES or (best >= SURE and repair.odds < best - MARGIN and len(working) == 1):
                break
            if repair.summary not in tried and repair.drafts and len(working) < MAX_CANDIDATES:
                tried.add(repair.summary)
                working += self._try(site, repair)
        return working

    def _try(self, site: Site, repair: Repair) -> list[Choice]:
        bench, reason = self._bench, ""
        for edits in repair.drafts:
            files = applied(bench.files, edits)
            try:
                guard.check(bench.files, files)
            except Refusal as refusal:
                reason = str(refusal)
                continue
            after = bench.try_out(files, full=site.finding.stage == "runtime")
            if not (reason := objection(site.finding, bench.report, bench.files, after, files)):
                return [Choice(site, repair, edits)]
        note = f"{site.file}:{site.line}: {repair.summary}: {reason}"
        if (repair.odds >= LIKELY or not repair.label) and note not in self.rolled_back:
            self.rolled_back.append(note)
            self._say(note)
        return []

    def _model_agrees(self, working: list[Choice]) -> bool:
        """A small model is often sure and wrong, so it cannot break a tie. It can only confirm, or object."""
        if not self._judge.model or not _stands_out(working, LIKELY) or not working[0].repair.label:
            return False
        labels = sorted({choice.repair.label[:80] for choice in working if choice.repair.label} - {prompts.NONE})
        shares = self._judge.vote(prompts.pick(working[0].site, self._past(), labels))
        return shares.get(working[0].repair.label[:80], 0) >= AGREED

    def _ask(self, working: list[Choice]) -> Choice | None:
        site, options = working[0].site, {choice.repair.summary: choice for choice in working}
        line = site.text.line(site.line).strip()[: prompts.MAX_LINE]
        text = f"{site.file}:{site.line}: {site.finding.message}\n    {line}\nWhat was meant?"
        try:
            return options.get(self._judge.choose(text, text, {option: option for option in (*options, NONE)}))
        except NeedsAnswer as need:
            self.questions.append(need.question)
            return None

    def _settle(self, choice: Choice) -> Choice:
        """The same slip elsewhere in the module gets the same answer."""
        if choice.repair.label:
            self._settled.add((cause(choice.site.finding), choice.repair.summary))
        return choice

    def _past(self) -> str:
        return self._bench.workshop.view(prompts.PAST)


def _stands_out(working: list[Choice], least: float) -> bool:
    best, *others = (choice.repair.odds for choice in working)
    return best >= least and all(odds < best - MARGIN or odds < best == CERTAIN for odds in others)
