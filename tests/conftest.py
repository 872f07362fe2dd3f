import os
import sys
from pathlib import Path

import pytest

# Tests change folder, so these must not stay relative.
for _variable in ("WEKACS_DATA", "WEKACS_TEST_JARS"):
    if os.environ.get(_variable):
        os.environ[_variable] = str(Path(os.environ[_variable]).resolve())
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"


@pytest.fixture(autouse=True, scope="session")
def _own_weka_home(tmp_path_factory):
    """Keep Weka out of the developer's ~/wekafiles, and its packages out of the tests."""
    os.environ["WEKA_HOME"] = str(tmp_path_factory.mktemp("wekafiles"))
