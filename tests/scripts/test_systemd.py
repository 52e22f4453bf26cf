import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

UNITS = re.findall(r"```ini\n# (\S+)\n(.*?)```", (Path(__file__).parents[2] / "docs/install.md").read_text(), re.DOTALL)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed")
def test_the_manuals_units_are_valid(tmp_path):
    for name, unit in UNITS:
        # It also wants each program to exist.
        (tmp_path / name).write_text(re.sub(r"(?m)^(ExecStart\w*=-?)\S+", rf"\g<1>{sys.executable}", unit))
    done = subprocess.run(["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True)
    assert (len(UNITS), done.returncode) == (5, 0)
    assert not [line for line in done.stderr.splitlines() if any(name in line for name, _ in UNITS)]
