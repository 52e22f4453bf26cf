"""Each kind of entry, with a file cut short, emptied or lost. The run that meets it sets it up again, and works."""

import os
import shutil
import subprocess
import venv

import pytest

from teliti_agent.llm import choice, engine
from teliti_verifiers.environment import libraries
from teliti_verifiers.environment.cache import MARKER, cache_dir
from teliti_verifiers.environment.inventory import seal

SLOW = pytest.mark.full_size
MODEL = "from teliti_agent.llm.choice import provide_model; provide_model('some/model')"
# Compiling takes minutes, so a copy of the real cache's build stands in for it.
ENGINE = """
import shutil
from teliti_agent.llm import engine
engine._build = lambda folder: shutil.copytree({built!r}, folder, dirs_exist_ok=True)
print(engine.load_engine().llama_max_devices() > 0)
"""
VOTE = """
from teliti_agent.llm.choice import open_model
with open_model("compact").writing(
    [{"role": "system", "content": "Name the capital."}, {"role": "user", "content": "France"}], keep_state=True
) as writing:
    print("reply:", next(writing.steps).text)
"""


@pytest.fixture(params=["cut short", pytest.param("emptied", marks=SLOW), pytest.param("lost", marks=SLOW)])
def damage(request):
    def spoil(file):
        assert not file.resolve().is_relative_to(cache_dir().resolve())
        if request.param == "lost":
            file.unlink()
        else:
            os.truncate(file, file.stat().st_size // 2 if request.param == "cut short" else 0)

    return spoil


def test_the_index_and_odoos_source(desk, server, damage):
    verify = "verify", "--static", desk.module
    assert desk.run(*verify)[0] == 0
    entries = list(desk.cache.glob("index/*/*.json"))
    assert entries
    for file in *entries, desk.cache / "odoo-19.0/odoo/addons/base/security/base_groups.xml":
        damage(file)
    status, output = desk.run(*verify)
    assert (status, server.downloads) == (0, 2), output
    assert "base_groups.xml is damaged, so odoo-19.0 is set up again." in output


@SLOW
def test_the_encoder(desk, server, damage):
    assert desk.run("setup")[0] == 0
    damage(file := desk.cache / "encoder-minilm/model.safetensors")
    assert desk.run("setup")[0] == 0
    assert file.read_bytes() == server.files[file.name]


@SLOW
def test_the_model(desk, server, damage):
    assert desk.python(MODEL)[0] == 0
    damage(file := desk.cache / "model-some--model/model.gguf")
    assert desk.python(MODEL)[0] == 0
    assert file.read_bytes() == server.files["small-Q4_K_M.gguf"]


@SLOW
def test_the_compiled_engine(desk, damage):
    engine.load_engine()
    if not (built := next(cache_dir().glob("llama-*/llama_cpp"), None)):
        pytest.skip("llama.cpp is installed, and not in the cache")
    load = ENGINE.format(built=str(built.parent))
    assert desk.python(load) == (0, "True\n")
    damage(next(desk.cache.glob("llama-*/llama_cpp/lib/libllama.so")))
    status, output = desk.python(load)
    assert (status, output.endswith("is set up again.\nTrue\n")) == (0, True), output


@SLOW
def test_a_prompt_state(desk):
    engine.load_engine()
    choice.provide_model("compact")
    desk.borrow("llama-*", "model-*")
    reply = desk.python(VOTE)[1]
    (state,) = desk.cache.glob("prompt-*/state")
    os.truncate(state, (size := state.stat().st_size) // 2)
    status, output = desk.python(VOTE)
    assert (status, output.endswith(reply), state.stat().st_size) == (0, True, size), output


@pytest.fixture
def library(desk, monkeypatch):
    """The one library of a small Python for Odoo."""

    def install(folder):
        venv.create(folder, symlinks=True)
        (next(folder.glob("lib/*/site-packages")) / "library.py").write_text("print('The library works')\n")

    monkeypatch.setenv("TELITI_CACHE", str(desk.cache))
    monkeypatch.delenv("TELITI_ODOO_PYTHON", raising=False)
    monkeypatch.setattr(libraries, "_install", install)
    return next(libraries.odoo_python().folders[0].glob("lib/*/site-packages/library.py"))


def imported():
    return subprocess.run([libraries.odoo_python().executable, "-c", "import library"], capture_output=True).stdout


def test_odoos_python(library):
    os.truncate(library, 9)
    assert imported() == b"The library works\n"


def test_what_the_user_installs_into_odoos_python_is_no_damage(library):
    os.utime(library.parents[3] / MARKER, (0, 0))
    library.write_text("print('An upgrade')\n")
    library.with_name("library-2.0.dist-info").mkdir()
    assert imported() == b"An upgrade\n"


def own_copy(desk, template, name):
    copy = shutil.copytree(template, desk.cache / template.parent.relative_to(cache_dir()) / name)
    seal(copy)
    return copy


def test_a_template_gives_way_to_a_whole_one(desk, template, damage):
    desk.borrow("odoo-*", "index", str(template.relative_to(cache_dir())))
    copy = own_copy(desk, template, "0")  # Of two that fit, the first by name is taken.
    damage(copy / "cluster/PG_VERSION")
    status, output = desk.run("verify", desk.module)
    assert (status, "PG_VERSION is damaged" in output, copy.exists()) == (0, True, False), output


@SLOW
def test_a_template_is_built_again_once_for_four_runs(desk, template):
    desk.borrow("odoo-*", "index")
    for file in own_copy(desk, template, template.name).glob("cluster/base/*/[1-9]????"):
        os.truncate(file, 0)
    ends = list(map(desk.finish, [desk.start("verify", desk.module) for _ in range(4)]))
    assert [status for status, _ in ends] == [0] * 4, ends
    assert sum(output.count("Preparing a template") for _, output in ends) == 1
    assert desk.leftovers() == []
