import pytest

from teliti_agent.hosting.child import Up


@pytest.fixture(scope="session")
def up():
    """A real `teliti up --temporary` with the compact model. Tests share its books, so each makes its own records."""
    with Up("--temporary", "--model=compact") as running:
        yield running
