import pytest


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, and none of the user's own parts."""
    for name in ("TELITI_ODOO", "TELITI_ODOO_ARCHIVE", "TELITI_ODOO_PYTHON", "TELITI_POSTGRES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TELITI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
