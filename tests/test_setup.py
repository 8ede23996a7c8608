"""What setting up says on a machine that lacks something. Nothing is installed here."""

import shutil
import subprocess

import pytest
from support.build import ROOT

PLAIN_TOOLS = ["bash", "dirname", "env", "realpath", "sort", "xargs", "echo"]


@pytest.fixture
def tools(tmp_path):
    """A PATH with no package manager, compiler or Meson."""
    for name in PLAIN_TOOLS:
        (tmp_path / name).symlink_to(shutil.which(name))
    return tmp_path


def dev(tools, *words):
    env = {"PATH": str(tools), "WARPLINE_BUILD_DIR": str(tools / "build")}
    return subprocess.run([ROOT / "dev", *words], env=env, capture_output=True, text=True)


def add_script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_other_distributions_are_told_the_packages(tools):
    add_script(tools / "ninja", "")
    result = dev(tools, "build")
    assert result.returncode == 1
    advice = {line.split()[0]: line.split() for line in result.stderr.splitlines()[1:]}
    assert {"dnf", "meson", "gtk4-devel", "adwaita-icon-theme"} <= set(advice["Fedora:"])
    assert {"ninja-build", "xdotool"} & set(advice["Fedora:"]) == set()
    assert advice["Arch:"].count("gcc") == 1


def test_apt_is_asked_only_for_what_is_missing_and_its_failure_is_shown(tools):
    add_script(tools / "sudo", 'exec "$@"')
    add_script(tools / "dpkg-query", '[ "$3" != libisal-dev ] && echo installed')
    add_script(tools / "apt-get", '[ "$1" = update ] || { echo "no disk for $*"; exit 100; }')
    result = dev(tools, "build")
    assert result.returncode == 1
    announcement, failure = result.stderr.splitlines()
    assert announcement.endswith("apt-get: libisal-dev")
    assert failure == "dev: no disk for install --yes --no-install-recommends libisal-dev"


@pytest.mark.parametrize(
    ("nvidia", "status", "level"), [("auto", 0, "WARNING"), ("enabled", 1, "ERROR")]
)
def test_missing_headers_are_named_at_configure_time(tmp_path, nvidia, status, level):
    options = [f"-Dnvidia={nvidia}", f"-Dnvidia_headers={tmp_path}", "-Dapp=disabled"]
    result = subprocess.run(
        ["meson", "setup", tmp_path / "build", ROOT, *options], capture_output=True, text=True
    )
    assert result.returncode == status, result.stdout
    (line,) = [line for line in result.stdout.splitlines() if "CUPTI headers were not" in line]
    assert level in line
    assert "./dev build" in line
