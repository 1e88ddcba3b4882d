import subprocess
import sys

# The shape of `requests`: the package imports a module that another thread has asked for by name.
PACKAGE = {
    "__init__.py": "import time; time.sleep(0.3)\nfrom .auth import parse",
    "auth.py": "from .utils import parse",
    "utils.py": "from . import certs\ndef parse(): ...",
    "certs.py": "",
}
RACE = """
import importlib, sys, time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder

engine = Engine(DataFolder(Path(sys.argv[1])))
with ThreadPoolExecutor() as pool:
    whole = pool.submit(importlib.import_module, "raced")
    time.sleep(0.1)
    part = pool.submit(importlib.import_module, "raced.utils")
    assert whole.result().parse is part.result().parse
engine.close()
"""


def test_two_threads_may_enter_a_library_through_different_modules(tmp_path, data):
    (tmp_path / "raced").mkdir()
    for name, code in PACKAGE.items():
        (tmp_path / "raced" / name).write_text(code)
    done = subprocess.run([sys.executable, "-c", RACE, data], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
