"""Run addons' tests through pytest-odoo with pytest's own report: suite.py PYTEST_ARGUMENTS."""

import os
import sys

from launch import expose_odoo, lend_libraries  # type: ignore[import-not-found]

if __name__ == "__main__":
    lend_libraries()
    expose_odoo()
    import odoo.init  # noqa: F401 (it patches libraries, so it comes before them)
    import pytest
    import pytest_odoo

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.exit(pytest.main(sys.argv[1:], plugins=[pytest_odoo]))
