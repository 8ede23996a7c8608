"""Runs each case of the C test programs, which are named test-*, as a test of its own."""

import os
import subprocess

import pytest
from support.build import BUILD


def list_cases():
    for program in sorted((BUILD.folder / "tests").rglob("test-*")):
        if program.is_file() and os.access(program, os.X_OK):
            listing = subprocess.run([program, "-l"], capture_output=True, text=True, check=True)
            for line in listing.stdout.splitlines():
                if (case := line.removeprefix("# ")).startswith("/"):
                    yield pytest.param(program, case, id=case)


@pytest.mark.parametrize(("program", "case"), list_cases())
def test_case(program, case, tmp_path):
    result = subprocess.run(
        [program, "-p", case], cwd=tmp_path, capture_output=True, errors="replace", timeout=300
    )
    assert result.returncode == 0, result.stdout + result.stderr
    if "# SKIP" in result.stdout:
        pytest.skip(result.stdout.partition("# SKIP")[2].splitlines()[0].strip())
    assert f"ok 1 {case}" in result.stdout
