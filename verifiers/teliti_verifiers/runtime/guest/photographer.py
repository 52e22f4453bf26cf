"""The program that takes a module's screenshots: python -m guest.photographer."""

from . import program


def work(job: program.Job) -> None:
    from .browsing import browse

    browse(job["addon"], job["chromium"])


if __name__ == "__main__":
    program.run(work)
