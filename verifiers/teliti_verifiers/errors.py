"""The one failure that is no verdict."""


class CannotJudge(Exception):
    """The input or the environment prevents a verdict. The message is one line that says what to do."""
