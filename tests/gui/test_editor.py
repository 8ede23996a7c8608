"""Editing loses nothing, and regions stay on their lines."""

import json

from support.capture import write

SCRIPT = """
    def step():
        first = 1
        second = 2
        third = 3
"""


def list_places(warpline):
    regions = json.loads(warpline.run("region", "list", "--json").stdout)
    return [(region["first"], region["last"], region["lost"]) for region in regions]


def test_regions_follow_edits(start, warpline, tmp_path):
    script = write(warpline, "job.py", SCRIPT)
    warpline.run("region", "add", "job.py:3-4")
    app = start(tmp_path)
    app.open_file("job.py")

    # Its first line changes too, so only the editor can know where the region went.
    app.type("\n\n")
    app.press("Down", "Down", "End")
    app.type("0")
    app.press("ctrl+s")
    app.wait(lambda: app.list_regions() == ["step 5–6"])
    assert list_places(warpline) == [(5, 6, False)]

    script.write_text("# Another editor.\n" + script.read_text())
    app.wait(lambda: app.find("Source").text == script.read_text())
    app.wait(lambda: app.list_regions() == ["step 6–7"])

    app.select_lines(6, 7)
    app.press("Delete", "ctrl+s")
    app.wait(lambda: app.list_regions() == ["step lost"])

    warpline.run("region", "add", "job.py:5")
    app.wait(lambda: app.list_regions() == ["step lost", "step 5"])
    app.click(app.find("Remove Region", "button", within=app.find("Profile Regions", "list")))
    app.wait(lambda: list_places(warpline) == [(5, 5, False)])


def test_saving_changes_only_what_was_typed(start, tmp_path):
    files = {
        "bom.py": b"\xef\xbb\xbfa = '\xc3\xa9'\r\nb = 2\r\n",
        "latin.py": b"# coding: latin-1\na = '\xe9'\nb = 2\n",
        "unended.py": b"a = 1\nb = 2",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    app = start(tmp_path)
    for name, content in files.items():
        app.open_file(name)
        app.press("ctrl+End")
        app.type("#")
        app.press("ctrl+s")
        app.wait(lambda: (tmp_path / name).read_bytes() != content)  # noqa: B023 - called at once
        assert (tmp_path / name).read_bytes() == content + b"#"


def test_unsaved_changes_are_never_lost_unasked(start, tmp_path):
    script = tmp_path / "job.py"
    script.write_text("a = 1\n")
    app = start(tmp_path)
    app.open_file("job.py")
    app.type("mine")
    app.wait(lambda: app.find("Source").text == "minea = 1\n")
    script.write_text("theirs\n")

    app.press("ctrl+q")
    app.answer("Save Changes?", "alt+c")
    app.press("ctrl+s")
    app.answer("Overwrite the File?", "alt+c")
    assert script.read_text() == "theirs\n"

    app.press("ctrl+w")
    app.answer("Save Changes?", "alt+s")
    app.answer("Overwrite the File?", "alt+o")
    app.wait(lambda: not app.title.startswith("job.py"))
    assert script.read_text() == "minea = 1\n"


def test_regions_outlast_undoing_cutting_and_moving_their_lines(start, warpline, tmp_path):
    script = write(warpline, "job.py", SCRIPT)
    warpline.run("region", "add", "job.py:2-4")
    app = start(tmp_path)
    app.open_file("job.py")
    edits = [
        ((2, 2), ["Delete", "ctrl+z"]),
        ((4, 4), ["ctrl+x", "ctrl+v"]),
        ((2, 2), ["alt+Up", "alt+Down"]),
        ((2, 4), ["Delete", "ctrl+z"]),
    ]
    for count, (lines, keys) in enumerate(edits, 1):
        app.select_lines(*lines)
        app.press(*keys, "ctrl+End", "numbersign")
        app.wait(lambda: app.title.startswith("job.py •"))
        app.press("ctrl+s", "ctrl+s")
        app.wait(lambda: "•" not in app.title)
        assert script.read_text().endswith("3\n" + "#" * count)
        assert app.list_regions() == ["step 2–4"]
        assert list_places(warpline) == [(2, 4, False)]


def test_a_recording_that_ends_does_not_take_the_keyboard(start, tmp_path):
    (tmp_path / "job.py").write_text("")
    app = start(tmp_path)
    app.open_file("job.py")
    app.record("source /dev/null; until [ -e go ]; do sleep 0.05; done")
    app.find("Recording.*", "label")
    app.click(app.find("Source"))
    app.type("before")
    app.wait(lambda: app.find("Source").text == "before")
    (tmp_path / "go").touch()
    app.find("Events")
    app.type(" and after")
    app.press("ctrl+s")
    app.wait(lambda: (tmp_path / "job.py").read_text() == "before and after")
