import pytest

from teliti_agent.hosting.child import Up


@pytest.fixture(scope="session")
def up():
    """A real `teliti up --temporary` with the compact model. Tests share its books, so each makes its own records."""
    with Up("--temporary", "--model=compact") as running:
        yield running


@pytest.fixture(scope="session", autouse=True)
def _private_data(tmp_path_factory):
    """No test, nor any command that it starts, writes to the user's own history or memory."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TELITI_DATA", str(tmp_path_factory.mktemp("data")))
        yield
