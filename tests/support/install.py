"""Installs a build as a packager does, under a folder of the test's."""

import subprocess
from pathlib import Path


def meson(*words):
    result = subprocess.run(["meson", *map(str, words)], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def install(build, folder, *options):
    """Returns where the prefix ended up."""
    meson("install", "-C", build.folder, "--no-rebuild", "--destdir", folder, *options)
    return folder / Path(build.get_option("prefix")).relative_to("/")
