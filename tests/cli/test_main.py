"""The global options, and bad usage."""

import json
import re
import subprocess

import pytest
from support.build import BUILD, FIXTURES

STEP = FIXTURES / "training-step.json"


@pytest.mark.parametrize("option", ["-v", "--version"])
def test_version(warpline, option):
    project = json.loads((BUILD.folder / "meson-info" / "intro-projectinfo.json").read_text())
    assert warpline.run(option).stdout == f"warpline {project['version']}\n"


@pytest.mark.parametrize("option", ["-s", "--specs"])
def test_specs(warpline, option):
    specs = dict(line.split(": ", 1) for line in warpline.run(option).stdout.splitlines())
    assert {"Warpline", "System", "Kernel", "Processor", "Memory", "NVIDIA driver"} <= set(specs)
    assert int(specs["Cores"]) > 0


def test_every_command_has_help(warpline):
    listing = warpline.run("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    commands = [line.split()[0] for line in listing.splitlines()]
    assert {"region", "trace", "summary", "doctor"} <= set(commands)
    for command in commands:
        assert f"Usage:\n  warpline {command} " in warpline.run(command, "--help").stdout


@pytest.mark.parametrize(
    "words", [["-V", "summary"], ["summary", "--verbose"], ["-VV", "summary", "-V"]]
)
def test_verbose_adds_only_to_stderr(warpline, words):
    result = warpline.run(*words, STEP)
    assert result.stdout == warpline.run("summary", STEP).stdout
    assert "warpline: Parsing JSON on" in result.stderr


@pytest.mark.parametrize("quiet", [["-q", "trace"], ["trace", "--quiet"]])
def test_quiet_drops_messages(warpline, quiet):
    assert warpline.run("trace", "--", "true").stderr != ""
    assert warpline.run(*quiet, "--", "true").stderr == ""


def test_quiet_keeps_results_and_errors(warpline):
    assert warpline.run("-q", "summary", STEP).stdout.startswith("# training-step.json")
    assert "Cannot open" in warpline.run("-q", "summary", "gone.json", status=1).stderr


@pytest.mark.parametrize(
    ("words", "complaint", "command"),
    [
        (["--frobnicate"], "--frobnicate", "warpline"),
        (["sumary", "t.json"], "“sumary” is neither a command nor a file", "warpline"),
        (["summary"], "Name one trace", "warpline summary"),
        (["summary", "a", "b"], "Name one trace", "warpline summary"),
        (["summary", "--jsno", "a"], "--jsno", "warpline summary"),
    ],
)
def test_bad_usage(warpline, words, complaint, command):
    result = warpline.run(*words, status=2)
    assert result.stdout == ""
    message, advice = result.stderr.splitlines()
    assert complaint in message
    assert advice == f"Try “{command} --help”."


def test_missing_file_is_refused_before_the_app_starts(warpline):
    result = warpline.run("gone.json", status=1)
    assert result.stderr == "warpline: Cannot open “gone.json”: No such file or directory\n"


def test_double_dash_ends_the_options(warpline, tmp_path):
    (tmp_path / "--json").symlink_to(STEP)
    assert warpline.run("summary", "--", "--json").stdout.startswith("# --json\n")


def test_output_is_utf8_in_the_c_locale(warpline):
    plain = {"LC_ALL": "C"}
    assert "µs" in warpline.run("summary", STEP, env=plain).stdout
    assert "TRACE…" in warpline.run("--help", env=plain).stdout
    assert "“é.json”" in warpline.run("summary", "é.json", env=plain, status=1).stderr


def test_links_nothing_graphical():
    listing = subprocess.run(["ldd", BUILD.program], capture_output=True, text=True, check=True)
    assert "libglib" in listing.stdout
    assert re.findall(r"lib(?:gtk|gdk|adwaita|cairo|pango|X11|wayland)\S*", listing.stdout) == []
