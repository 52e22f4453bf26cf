from concurrent.futures import ThreadPoolExecutor

import pytest

from teliti_verifiers.index.store import remembered


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_CACHE", str(tmp_path / "cache"))
    (tmp_path / "source").write_text("one")
    return tmp_path / "source"


def recall(source, reads):
    def read():
        reads.append(source.read_text())
        return reads[-1], [source.name]

    return remembered(source.parent, "text", read)


def test_source_is_read_again_only_once_it_changes(source):
    reads = []
    assert [recall(source, reads), recall(source, reads)] == ["one", "one"]
    source.write_text("three")
    assert recall(source, reads) == "three"
    assert reads == ["one", "three"]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-3], lambda b: b.replace(b'"one"', b'"two"'), lambda b: b"\xff"]
)
def test_damaged_entry_is_rebuilt(source, damage):
    recall(source, [])
    (entry,) = source.parent.glob("cache/index/*/*.json")
    entry.write_bytes(damage(entry.read_bytes()))
    assert recall(source, []) == "one"


def test_writers_at_once_leave_one_whole_entry(source):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: recall(source, []), range(50))) == {"one"}
    assert len(list(source.parent.glob("cache/index/*/*"))) == 1


def test_cache_that_cannot_be_written_is_done_without(source):
    (source.parent / "cache").write_text("a file in the way")
    assert recall(source, []) == "one"
