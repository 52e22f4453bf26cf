import re
from importlib import import_module
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")


def test_each_python_name_on_the_page_is_there_and_a_package_exports_no_other():
    packages = dict(re.findall(r"(?m)^\| `(teliti_verifiers[\w.]*)` \| (.*)", PAGE))
    assert list(packages) == ["teliti_verifiers", "teliti_verifiers.index"]
    for name, row in packages.items():
        package, promised = import_module(name), set(re.findall(r"`(\w+)`", row))
        assert promised == set(package.__all__) <= set(dir(package))
    dotted = re.findall(r"`(teliti_agent[\w.]*)\.(\w+)`", PAGE)
    assert [name for module, name in dotted if hasattr(import_module(module), name)] == ["Document", "Refusal"]
