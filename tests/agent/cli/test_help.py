import subprocess
import sys

HELP = """
import sys
before = set(sys.modules)
from teliti_agent.cli.main import teliti
teliti(["--help"], standalone_mode=False)
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names, file=sys.stderr)
"""


def test_help_imports_no_library_but_click():
    done = subprocess.run([sys.executable, "-c", HELP], capture_output=True, text=True)
    assert "Score a language model" in done.stdout
    assert set(done.stderr.split()) == {"click", "teliti_agent"}
