"""Looking around a trace."""

import json
import os

from support.build import FIXTURES


def write_trace(path, events):
    path.write_text(json.dumps([{"ph": "X", "pid": 1, "tid": 1, **event} for event in events]))
    return path


def test_zoom_and_pan(start, tmp_path):
    events = [{"name": f"tick {i}", "cat": "kernel", "ts": i * 10, "dur": 6} for i in range(1, 21)]
    app = start(write_trace(tmp_path / "ticks.json", events))
    app.find("Events")
    x, y, width, height = app.locate(app.find("Timeline"))
    lanes = (app.find_colored(x + width - offset, y, 1, height) for offset in range(20, 60, 5))
    lane_y = next(filter(None, lanes))[0][1]
    # The lane's top row of pixels is clear of text.
    while app.find_colored(x, lane_y - 1, width, 1):
        lane_y -= 1

    def find_bars():
        return app.find_colored(x, lane_y, width, 1)

    def name_at(point):
        app.press("Escape")
        app.find("Trace", within=app.find("Details"))
        app.click_at(*point)
        return app.find(r"tick \d+", within=app.find("Details")).name

    app.wait(lambda: len(find_bars()) == 20)
    fifth = find_bars()[4]
    app.click_at(*fifth, button=4, count=4)
    app.wait(lambda: len(find_bars()) <= 5)
    assert name_at(fifth) == "tick 5"

    bars = find_bars()
    app.drag((bars[2][0], lane_y + 100), (bars[1][0], lane_y + 100))
    assert name_at(fifth) == "tick 6"

    app.press("f", "Escape")
    app.wait(lambda: len(find_bars()) == 1)
    app.press("0")
    app.wait(lambda: len(find_bars()) == 20)


def test_a_kernel_leads_through_its_launch_to_the_users_line(start, tmp_path):
    (tmp_path / "net").mkdir()
    (tmp_path / "net" / "model.py").write_text("import torch\n\ndef forward(x):\n    return x\n")
    launch = {"args": {"correlation": 1}}
    events = [
        {"cat": "python_function", "name": "/far/net/model.py(3): forward", "ts": 1, "dur": 9},
        {"cat": "python_function", "name": "torch/functional.py(9): relu", "ts": 2, "dur": 7},
        {"cat": "cuda_runtime", "name": "cudaLaunchKernel", "ts": 3, "dur": 1, **launch},
        {"cat": "kernel", "name": "<b>relu", "pid": 0, "ts": 10, "dur": 90, **launch},
    ]
    write_trace(tmp_path / "trace.json", events)
    app = start(tmp_path)
    app.click(app.find("trace.json", "label"))
    details = app.find("Details")
    app.click_at(*app.find_slices(0.8)[0])
    app.find("<b>relu", within=details)
    app.click(app.find("Go to Source", "label"))
    app.find("Ln 3, Col 1")
    assert app.title.startswith("model.py")

    app.click(app.find("cudaLaunchKernel", "label", within=details))
    app.find("GPU API call", within=details)


def test_loading_shows_progress_and_can_be_cancelled(start, tmp_path):
    os.mkfifo(tmp_path / "slow.json")
    pipe = os.open(tmp_path / "slow.json", os.O_RDWR)
    os.write(pipe, (FIXTURES / "training-step.json").read_bytes()[:500])
    app = start(tmp_path / "slow.json")
    app.find("Opening “slow.json”")
    app.find(".*", "progress bar")
    app.click(app.find("Cancel", "label"))
    app.click(app.find("Try the Example", "label"))
    app.wait(lambda: app.title == "train.py — example — Warpline")
    os.close(pipe)


def test_a_real_trace_shows_cpu_and_gpu_tracks(start, shared):
    app = start(shared / "data/traces/h100-regions.json.gz")
    app.wait(lambda: app.title == "h100-regions.json.gz — Warpline")
    points = app.find_slices(0.5)
    app.click_at(*points[0])
    app.find("python 71", within=app.find("Details"))
    app.click_at(*points[-1])
    app.find("GPU 0", within=app.find("Details"))


def test_repairs_are_reported_and_arguments_outlast_their_file(start, tmp_path):
    arguments = {"shape": [[2, 3], []], "text": "x" * 3000, "n": -7}
    event = {"name": "op", "cat": "kernel", "ts": 1, "dur": 9, "args": arguments}
    trace = write_trace(tmp_path / "cut.json", [event, event])
    text = trace.read_text()
    trace.write_text(text[:-20])
    (tmp_path / "notes.txt").write_text("")

    app = start(tmp_path, trace)
    offset = text.rindex('{"ph"')
    app.find(rf"The data is cut short.*\(1 case, at byte {offset}\)", within=app.find("WplBanner"))
    trace.unlink()
    app.open_file("notes.txt")
    app.click_at(*app.find_slices(0.7)[0])
    app.click(app.find("Copy All as JSON", "button"))
    app.click(app.find("Source"))
    app.press("ctrl+v")
    app.wait(lambda: app.find("Source").text)
    app.press("ctrl+s")
    assert json.loads(app.wait((tmp_path / "notes.txt").read_text)) == arguments
