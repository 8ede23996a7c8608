"""The whole loop in the real window: select code, record, see it, and click back to the code."""

import gzip
import json
import os
from pathlib import Path

import pytest
from support.build import FIXTURES
from support.capture import CONFIG, PYTHON

SCRIPT = """\
import time


def work():
    time.sleep(0.15)
    time.sleep(0.15)
    return 1


total = 0
total += work()
"""


def list_recordings():
    return sorted(Path(os.environ["XDG_DATA_HOME"]).glob("warpline/recordings/*"))


def test_from_a_folder_to_the_timeline_and_back(start, warpline, tmp_path):
    workspace = tmp_path / "my model"
    (workspace / "src").mkdir(parents=True)
    script = workspace / "src" / "job.py"
    script.write_text(SCRIPT)

    # 1. Open a workspace, browse it, and edit a file.
    app = start()
    app.click(app.find("Open Workspace…", "label"))
    app.choose_file("Open Workspace", workspace)
    app.wait(lambda: app.title == "my model — Warpline")
    app.click(app.find("src", "label"))
    app.open_file("job.py")
    assert app.find("Source").text == SCRIPT
    app.type("# Edited.\n")
    app.press("ctrl+s")
    edited = "# Edited.\n" + SCRIPT
    app.wait(lambda: script.read_text() == edited)

    # 2. Add one region by its shortcut, and one from the context menu.
    x, y, _, height = app.locate(app.find("Source"))
    gutter = app.find("WplRegionGutter").box[0] - app.find("Source").box[0] + x + 1
    app.select_lines(6, 7)
    app.press("ctrl+alt+r")
    app.wait(lambda: app.list_regions() == ["work 6–7"])
    app.select_lines(12, 12)
    app.click_at(x + 100, y + 50, button=3)
    app.find("Add Region to Profile", "label", within=app.find("Source"))
    app.press("Up", "Up", "Return")
    app.wait(lambda: app.list_regions() == ["work 6–7", "<module> 12"])
    app.press("ctrl+Home")
    app.wait(lambda: len(app.find_colored(gutter, y, 1, height)) == 2)

    target = json.loads((workspace / CONFIG).read_text())["targets"]["src.job"]
    assert target["filePath"] == str(script)
    assert [
        (entry["function"], entry["start_line"], entry["end_line"])
        for entry in target["func_line_range_wrappings"]
    ] == [("work", 6, 7), ("<module>", 12, 12)]

    # 3. Record.
    app.record(f"{PYTHON} src/job.py")
    app.wait(lambda: app.title == "job.py — job — my model — Warpline")
    app.find("There are no GPU tracks: .*")
    (recording,) = list_recordings()
    regions = {region["name"]: region for region in warpline.summary(recording)["regions"]}
    assert set(regions) == {"user_annotated: work:6-7", "user_annotated: <module>:12-12"}
    assert regions["user_annotated: work:6-7"]["cpu_ns"] >= 300_000_000
    assert script.read_text() == edited

    # 4. The two regions are nested on the timeline, and each leads to its lines.
    outer, inner = app.find_slices(0.7)
    app.click_at(*inner, count=2)
    app.find("work:6–7", within=app.find("Details"))
    app.find("Ln 6, Col 5")
    app.click_at(*outer)
    app.find("Region", within=app.find("Details"))
    app.press("Return")
    app.find("Ln 12, Col 1")
    assert app.find("Source").get("Text", "CaretOffset") == edited.index("total += work()")

    # 5. File → Open Trace, on a trace with CPU and GPU tracks.
    trace = tmp_path / "step.json.gz"
    trace.write_bytes(gzip.compress((FIXTURES / "training-step.json").read_bytes()))
    app.click(app.find("File", "label"))
    app.find("Open Recording…", "label")
    app.press("Down", "Return")
    app.choose_file("Open Trace", trace)
    app.wait(lambda: app.title == "job.py — step.json.gz — my model — Warpline")
    app.click_at(*app.find_slices(0.55)[0])
    app.find("python 100", within=app.find("Details"))
    app.click_at(*app.find_slices(0.55)[-1])
    app.find("GPU 0", within=app.find("Details"))


def test_record_works_at_once_in_the_example(start, warpline):
    app = start("--example")
    app.wait(lambda: app.title == "train.py — example — Warpline")
    app.click(app.find("Record", "label"))
    app.wait(lambda: app.title == "train.py — train — example — Warpline")

    (recording,) = list_recordings()
    counts = [region["count"] for region in warpline.summary(recording)["regions"]]
    assert counts == [8] * len(app.list_regions()) == [8] * 4


def test_settings_are_checked_used_and_remembered(start, tmp_path):
    app = start(tmp_path)
    app.record("sleep 600", warmup="soon")
    app.find("“soon” is not a duration.*")
    app.press("Escape")
    app.record("sleep 600", warmup="100ms", window="200ms")
    app.wait(lambda: app.title.startswith("sleep"))
    app.quit()

    app = start(tmp_path)
    app.press("F5")
    app.wait(lambda: app.title.startswith("sleep"))
    manifests = [json.loads((path / "manifest.json").read_text()) for path in list_recordings()]
    assert len(manifests) == 2
    for manifest in manifests:
        assert manifest["window_start_ns"] - manifest["launch_ns"] == 100_000_000
        assert manifest["window_end_ns"] - manifest["window_start_ns"] == 200_000_000


@pytest.mark.parametrize("by_signal", [False, True])
def test_stop_keeps_the_recording_and_quitting_leaves_nothing_running(start, tmp_path, by_signal):
    pid_file = tmp_path / "pid"
    app = start(tmp_path)
    app.record("echo $$ > pid; exec sleep 600")
    app.wait(pid_file.exists)
    app.click(app.find("Stop", "label"))
    app.wait(lambda: app.title.startswith("echo"))

    pid_file.write_text("")
    app.press("ctrl+r")
    pid = app.wait(pid_file.read_text).strip()
    if by_signal:
        app.process.terminate()
        app.wait_for_exit()
    else:
        app.quit()
    assert not Path("/proc", pid).exists()
    assert len(list_recordings()) == 2
