import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# The grandchild has its own process group, as a Pulumi plugin has. It inherits our pipe, which ends only when it does.
PARENT = """
import sys
from tools.sandbox import Sandbox
sandbox = Sandbox("test")
grandchild = "import os, time; os.setpgid(0, 0); print(os.getcwd(), flush=True); time.sleep(60)"
sandbox.spawn(["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", grandchild], output=1)
sys.stdin.read()
sandbox.close()
"""


@pytest.mark.parametrize("killed", [False, True])
def test_children_and_the_folder_end_with_the_parent(killed):
    parent = subprocess.Popen([sys.executable, "-c", PARENT], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    folder = Path(parent.stdout.readline().decode().strip())
    assert folder.is_absolute() and folder.is_dir()
    if killed:
        parent.kill()
    parent.communicate(timeout=30)
    deadline = time.monotonic() + 30
    while folder.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not folder.exists()
