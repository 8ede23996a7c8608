"""Fixtures for all tests: the build under test, and a home folder of their own."""

import os

import pytest
from support.build import BUILD, ROOT, SHARED
from support.warpline import Warpline


def pytest_configure():
    if not BUILD.program.exists():
        raise pytest.UsageError(f"{BUILD.program} is not built; run the tests with ./dev test")
    if os.environ.get("WARPLINE_REQUIRE_NVIDIA") and not (BUILD.has_cupti and BUILD.has_nvtx):
        raise pytest.UsageError("This build lacks the CUPTI or NVTX headers")


@pytest.fixture(autouse=True)
def environment(tmp_path_factory, monkeypatch):
    """Keeps tests out of the user's files, and makes every complaint fatal."""
    home = tmp_path_factory.mktemp("home")
    for name in ("DATA", "CONFIG", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONPATH", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("G_DEBUG", "fatal-criticals")
    monkeypatch.setenv("G_SLICE", "always-malloc")
    monkeypatch.setenv("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:exitcode=99")
    # A sanitized collector gets loaded into programs that are not, such as Python.
    monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0:exitcode=99")
    monkeypatch.setenv(
        "LSAN_OPTIONS", f"suppressions='{ROOT}/tests/leaks.supp':print_suppressions=0"
    )


@pytest.fixture
def warpline(tmp_path):
    """The command line, run in an empty folder."""
    return Warpline(BUILD.program, tmp_path)


@pytest.fixture
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data in ../shared is absent")
    return SHARED
