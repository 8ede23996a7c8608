import os
from pathlib import Path

import pytest
from support.app import App
from support.build import BUILD
from support.desktop import Desktop


@pytest.fixture(scope="session")
def desktop():
    if not (BUILD.folder / "src/app/warpline-app").exists():
        pytest.skip("this build has no desktop app")
    desktop = Desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def start(desktop, environment, monkeypatch):
    """Starts the app. Unless the test has ended it, it must then quit without a complaint."""
    apps = []
    # GTK and its file chooser leak, and without frame pointers that cannot be told from our own.
    monkeypatch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":detect_leaks=0")

    def start_app(*words, program=BUILD.program, **options):
        for folder in ("XDG_CACHE_HOME", "XDG_DATA_HOME"):
            Path(os.environ[folder]).mkdir(exist_ok=True)
        apps.append(App(desktop, program, *words, **options))
        return apps[-1].wait_for_window()

    yield start_app
    try:
        for app in apps:
            if app.process.poll() is None:
                app.quit()
    finally:
        for app in apps:
            app.close()
