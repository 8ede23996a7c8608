"""The acceptance checks that come with the public data."""

import subprocess
import sys

import pytest
from support.build import BUILD


@pytest.mark.parametrize("data", ["traces", "awkward"])
def test_check(shared, data):
    result = subprocess.run(
        [sys.executable, shared / "tools" / "check", BUILD.program, data],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
