"""`warpline doctor`."""

import platform
import shutil

from support.build import BUILD
from support.capture import PYTHON, record
from support.warpline import Warpline


def examine(warpline, **options):
    """Maps each subject to whether it is well, and what is said about it."""
    checks = {}
    for line in warpline.run("doctor", **options).stdout.replace("\n  ", " ").splitlines():
        subject, _, finding = line[2:].partition(": ")
        checks[subject] = ({"✓": True, "✗": False}[line[0]], finding)
    return checks


def test_agrees_with_the_build_and_with_recordings(warpline):
    (warpline.folder / "python3").symlink_to(PYTHON)
    checks = examine(warpline, env={"PATH": warpline.folder})
    assert {subject: is_well for subject, (is_well, _) in checks.items()} == {
        "Collector": True,
        "Python runtime": True,
        "Python": True,
        "NVTX ranges": BUILD.has_nvtx,
        "CUPTI (kernels, copies and API calls)": BUILD.has_cupti,
        "NVIDIA driver": record(warpline, "true").manifest["gpu_driver"],
    }
    assert checks["Python"][1].startswith(platform.python_version())


def test_missing_python(warpline):
    is_well, finding = examine(warpline, env={"PATH": warpline.folder})["Python"]
    assert not is_well and "not found" in finding and "3.9 or later" in finding


def test_incomplete_installation(warpline):
    (warpline.folder / "bin").mkdir()
    alone = Warpline(shutil.copy(BUILD.program, warpline.folder / "bin"), warpline.folder)
    is_well, finding = examine(alone, env={"PATH": warpline.folder})["Collector"]
    assert not is_well and "is missing" in finding and "Install Warpline again" in finding

    run = record(alone, "true", status=1)
    assert "installation is incomplete" in run.stderr and not run.path.exists()


def test_takes_no_arguments(warpline):
    assert "Unexpected “now”" in warpline.run("doctor", "now", status=2).stderr
