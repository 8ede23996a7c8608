"""`meson install` gives a Warpline that works by itself."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.build import BUILD, FIXTURES, ROOT
from support.install import install


@pytest.fixture
def prefix(tmp_path):
    return install(BUILD, tmp_path / "staging")


def run(prefix, folder, *words):
    """With no environment, but for what the sanitizers need."""
    kept = ["ASAN_OPTIONS", "UBSAN_OPTIONS", "G_SLICE"] if BUILD.is_sanitized else []
    result = subprocess.run(
        [prefix / "bin" / "warpline", *words],
        cwd=folder,
        env={name: os.environ[name] for name in kept},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_reads_a_trace(prefix, tmp_path):
    summary = run(prefix, tmp_path, "summary", "--json", FIXTURES / "training-step.json")
    assert json.loads(summary)["slices"] == 16


@pytest.mark.parametrize("moved_to", [None, "other place"])
def test_records_a_region_with_its_own_files(prefix, tmp_path, moved_to):
    if moved_to:
        prefix = prefix.rename(tmp_path / moved_to)
    workspace = tmp_path / "workspace"
    workspace.mkdir()
    (workspace / "train.py").write_text(
        "import os\n"
        "for step in range(3):\n"
        "    loss = sum(range(100))\n"
        "print(os.environ['PYTHONPATH'])\n"
        "print(next(m for m in open('/proc/self/maps') if 'collector' in m).split(None, 5)[5])\n"
    )

    run(prefix, workspace, "region", "add", "train.py:3-3")
    used = run(prefix, workspace, "trace", "-o", "out", "--", sys.executable, "train.py")
    (region,) = json.loads(run(prefix, workspace, "summary", "--json", "out"))["regions"]

    assert (region["name"], region["count"]) == ("user_annotated: <module>:3-3", 3)
    runtime, collector = used.strip().splitlines()
    assert prefix in Path(runtime).parents
    assert prefix in Path(collector).parents


def test_installs_nothing_of_the_tests(prefix):
    assert [path.name for path in (prefix / "bin").iterdir()] == ["warpline"]
    installed = json.loads((BUILD.folder / "meson-info" / "intro-installed.json").read_text())
    assert str(BUILD.program) in installed
    tests = (f"{ROOT}/tests", f"{BUILD.folder}/tests")
    assert [source for source in installed if source.startswith(tests)] == []
    assert [path for path in prefix.rglob("*") if path.name.startswith(("libcu", "libnv"))] == []
