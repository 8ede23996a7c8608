"""Whatever goes wrong is said in the window, as plain text."""

import re

from support.build import BUILD, FIXTURES
from support.capture import CONFIG, PYTHON


def test_a_missing_file(start, tmp_path):
    # The command line refuses it before the window opens, so this goes to the app itself.
    app = start(tmp_path / "gone.json", program=BUILD.folder / "src/app/warpline-app")
    app.find(re.escape(f"Cannot open “{tmp_path}/gone.json”: No such file or directory"))


def test_a_file_that_is_no_trace_leaves_the_open_one(start, tmp_path):
    notes = tmp_path / "<b>notes.json"
    notes.write_text("Dear <i>diary")
    app = start(FIXTURES / "training-step.json")
    app.find("Events")
    app.press("ctrl+o")
    app.choose_file("Open Trace", notes)
    app.find("Cannot open “.*<b>notes.json”: It is not a trace .* starts with “Dear <i>diary”")
    assert app.title == "training-step.json — Warpline"


def test_a_command_that_does_not_exist_or_fails(start, tmp_path):
    app = start(tmp_path)
    app.record("no-such-program --now")
    app.find("Cannot run “no-such-program”: command not found")

    (tmp_path / "broken.py").write_text("import absent_module\n")
    app.record(f"{PYTHON} broken.py")
    app.find("The command failed with status 1")
    app.find("Traceback.*No module named 'absent_module'")


def test_refused_regions_and_files(start, tmp_path):
    (tmp_path / "kernel.cu").write_text("int x;\n")
    (tmp_path / "weights.bin").write_bytes(b"\x01\x00\x02")
    config = tmp_path / CONFIG
    app = start(tmp_path)
    app.click(app.find("weights.bin"))
    app.find("Cannot open “weights.bin”: It is not a text file")
    app.open_file("kernel.cu")
    app.press("ctrl+alt+r")
    app.find("Cannot add a region at kernel.cu:1-1: Regions work in Python files.*")

    config.parent.mkdir(parents=True)
    config.write_text("{ broken")
    app.press("ctrl+alt+r")
    app.find("Cannot edit .*config.json”: Invalid JSON at line 1.*", within=app.find("WplBanner"))
    assert config.read_text() == "{ broken"


def test_without_a_display(desktop, warpline):
    assert "needs a display" in warpline.run(status=1, env={"GDK_BACKEND": "x11"}).stderr
