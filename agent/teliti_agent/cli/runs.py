"""The record of each run of a job, in the cache."""

import os
import time

from teliti_agent.trajectory import Step, TrajectoryFile
from teliti_verifiers import CannotJudge
from teliti_verifiers.environment.cache import ELSEWHERE, cache_dir
from teliti_verifiers.environment.disk import writing_in


class RunRecord:
    def __init__(self, **heading: str) -> None:
        self.path = cache_dir() / "runs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.jsonl"
        try:
            with writing_in(cache_dir(), ELSEWHERE):
                self._save = TrajectoryFile(self.path, **heading)
        except CannotJudge:
            self.path.unlink(missing_ok=True)
            raise

    def __call__(self, step: Step) -> None:
        with writing_in(cache_dir(), ELSEWHERE):
            self._save(step)
