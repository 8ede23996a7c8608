"""`warpline convert`. Python's json module judges the output; test_summary.py maps STEP."""

import gzip
import json
import os
import resource
import shutil
import signal
import stat
import subprocess
from decimal import Decimal

import pytest
from support.build import BUILD, FIXTURES
from support.capture import PYTHON, needs_nvtx, record, write
from support.events import chunks, seal

STEP = FIXTURES / "training-step.json"
RECORDING = FIXTURES / "recording-v1"
FORWARD = "user_annotated: forward:10-12"


def refuse_constant(word):
    raise ValueError(f"{word} is not JSON")


def without_repeats(pairs):
    members = dict(pairs)
    assert len(members) == len(pairs), pairs
    return members


def parse(data):
    return json.loads(
        data.decode("utf-8"),
        parse_float=Decimal,
        parse_constant=refuse_constant,
        object_pairs_hook=without_repeats,
    )


def convert(warpline, trace, *options, **run_options):
    return warpline.run("convert", trace, "-o", "-", *options, text=False, **run_options).stdout


def events_of(warpline, trace, *options, phases="X"):
    events = parse(convert(warpline, trace, *options))["traceEvents"]
    return [event for event in events if event["ph"] in phases]


def figures(warpline, trace):
    """Notes and warnings are about the file, not the run."""
    return {**warpline.summary(trace), "notes": None, "warnings": None}


def check_round_trip(warpline, trace):
    out = warpline.folder / "out.json"
    out.unlink(missing_ok=True)
    warpline.run("convert", trace, "-o", out)
    data = out.read_bytes()
    assert figures(warpline, out) == figures(warpline, trace), trace
    assert convert(warpline, out) == data, trace
    return data


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("trace", [STEP, RECORDING], ids=lambda path: path.name)
def test_loads_back_to_the_same_figures(warpline, trace):
    data = check_round_trip(warpline, trace)
    assert parse(data)["traceEvents"]
    assert convert(warpline, trace) == data
    assert warpline.summary("out.json")["warnings"] == []


def test_public_traces_load_back_to_the_same_figures(warpline, shared):
    traces = sorted((shared / "data" / "traces").rglob("*.json.gz"))
    assert traces
    for trace in traces:
        data = check_round_trip(warpline, trace)
        assert json.loads(data.decode(), parse_constant=refuse_constant)["traceEvents"], trace


def test_awkward_files_become_strict_json(warpline, shared):
    folder = shared / "data" / "awkward"
    rows = [line.split("\t") for line in (folder / "expected.tsv").read_text().splitlines()[1:]]
    assert rows
    for name, outcome, slices, *_ in rows:
        result = warpline.run("convert", folder / name, "-o", "-", status=int(outcome == "error"))
        assert bool(result.stderr) == (outcome != "ok"), name
        if outcome != "error":
            events = parse(check_round_trip(warpline, folder / name))["traceEvents"]
            assert sum(event["ph"] in "Xb" for event in events) == int(slices), name


@needs_nvtx
def test_a_recording_keeps_its_regions(warpline):
    for name in ("a", "b"):
        write(warpline, f"{name}.py", "def run(job):\n    job()  # region\n")
    code = "import a, b, os; a.run(int); b.run(int); b.run(lambda: os._exit(0))"
    recording = record(warpline, PYTHON, "-c", code)

    check_round_trip(warpline, recording.path)
    regions = warpline.summary("out.json")["regions"]
    assert sorted((os.path.basename(r["file"]), r["count"], r["unfinished"]) for r in regions) == [
        ("a.py", 1, 0),
        ("b.py", 2, 1),
    ]


@needs_nvtx
def test_a_recording_of_ncprof_ranges(warpline):
    program = BUILD.folder / "tests" / "capture" / "nvtx-program"
    recording = record(warpline, program, "spellings")
    (path,) = recording.events_files
    data = bytearray(path.read_bytes().replace(b"start with attributes", b"user_annotated: f:3-4"))
    for chunk in list(chunks(data)):
        seal(data, *chunk)
    path.write_bytes(data)

    check_round_trip(warpline, recording.path)
    assert recording.counts["f:3-4"] == 1


def test_slices_and_top_level_keys_are_unchanged(warpline):
    def essentials(trace):
        slices = [{"args": {}, **event} for event in trace["traceEvents"] if event["ph"] == "X"]
        slices.sort(key=lambda event: (event["ts"], event["name"]))
        return {**trace, "traceEvents": slices}

    assert essentials(parse(convert(warpline, STEP))) == essentials(parse(STEP.read_bytes()))


def test_flows_join_launches_to_work_and_forward_to_backward(warpline):
    events = events_of(warpline, STEP, phases="Xsf")
    slices = {(e["pid"], e["tid"], e["ts"]): e for e in events if e["ph"] == "X"}
    ends = {
        (e["cat"], e["id"], e["ph"]): slices[e["pid"], e["tid"], e["ts"]]
        for e in events
        if e["ph"] != "X"
    }
    launches = [number for category, number, phase in ends if (category, phase) == ("ac2g", "s")]
    assert len(launches) == 5
    for number in launches:
        launch, work = ends["ac2g", number, "s"], ends["ac2g", number, "f"]
        assert launch["args"]["correlation"] == work["args"]["correlation"] == number
        assert launch["cat"] in ("cuda_runtime", "cuda_driver")
        assert work["cat"] in ("kernel", "gpu_memcpy")
    assert ends["fwdbwd", 1, "s"]["name"] == "aten::mm"
    assert "Backward" in ends["fwdbwd", 1, "f"]["name"]


def test_every_kind_of_event(warpline):
    (warpline.folder / "in.json").write_bytes(b"""{"a": 1, "a": [nan], "traceEvents": [
      {"ph":"M","name":"thread_name","pid":1,"tid":"t","args":{"name":"main"}},
      {"ph":"B","name":"a\xff\x01","pid":"1","tid":"t","ts":-1.5,"cname":"bad","args":{"x":inf}},
      {"ph":"E","pid":1,"tid":"t","ts":1750000000123456.789,"args":{"@ts":[1,
        2]}},
      {"ph":"i","name":"all","s":"g","pid":1,"tid":1,"ts":1},
      {"ph":"i","name":"process","s":"p","pid":1,"tid":1,"ts":2},
      {"ph":"S","name":"job","cat":"c","id":"0xff","pid":1,"tid":1,"ts":3},
      {"ph":"F","name":"job","cat":"c","id":"0xff","pid":1,"tid":2,"ts":4},
      {"ph":"C","name":"heap","pid":1,"ts":5,"args":{"used":0.1,"free":nan}}
    ], "ph": "X", "ts": 1, "pid": 1}""")
    thread, process = {"pid": 1, "tid": "t"}, {"pid": 1, "tid": 1}
    job = {"cat": "c", "name": "job", "id": 1, **process}
    times = {"ts": Decimal("-1.5"), "dur": Decimal("1750000000123458.289")}
    args = {"x": "inf", "@ts": [1, 2]}
    values = {"used": Decimal("0.1"), "free": None}
    assert parse(check_round_trip(warpline, "in.json")) == {
        "a": ["nan"],
        "traceEvents": [
            {"ph": "M", "name": "thread_name", **thread, "ts": 0, "args": {"name": "main"}},
            {"ph": "X", "name": "a\ufffd\x01", **thread, **times, "args": args, "cname": "bad"},
            {"ph": "i", "name": "process", **process, "ts": 2, "s": "p", "args": {}},
            {"ph": "b", **job, "ts": 3, "args": {}},
            {"ph": "e", **job, "ts": 4},
            {"ph": "C", "name": "heap", **process, "ts": 5, "args": values},
            {"ph": "i", "name": "all", "pid": "", "tid": "", "ts": 1, "s": "g", "args": {}},
        ],
        "ph": "X",
        "ts": 1,
        "pid": 1,
    }


def test_crop_cuts_the_host_and_keeps_gpu_work_with_its_launch(warpline):
    whole = events_of(warpline, STEP)
    origin = min(event["ts"] for event in whole)
    crop = events_of(warpline, STEP, "--start", "140.001µs", "--end", "0.17ms")
    times = {e["name"]: (e["ts"] - origin, e["dur"], e.get("cut")) for e in crop}
    assert times[FORWARD] == (Decimal("140.001"), Decimal("29.999"), "both")

    first_two = sorted(e["args"]["correlation"] for e in whole if e["cat"] == "cuda_runtime")[:2]
    linked = [e for e in whole if e["args"].get("correlation") in first_two]
    assert len(linked) == 4
    assert [e for e in crop if "correlation" in e["args"]] == linked


def test_a_cut_region_counts_as_unfinished(warpline):
    warpline.run("convert", STEP, "-o", "out.json", "--end", "205us")
    regions = {region["name"]: region for region in warpline.summary("out.json")["regions"]}
    forward = regions[FORWARD]
    assert (forward["cpu_ns"], forward["gpu_ns"], forward["unfinished"]) == (195000, 130001, 1)


def test_micro_sign_in_the_c_locale(warpline):
    expected = convert(warpline, STEP, "--start", "400000ns")
    assert convert(warpline, STEP, "--start", "400 µs", env={"LC_ALL": "C"}) == expected


def test_an_empty_crop_loads(warpline):
    result = warpline.run("convert", STEP, "-o", "out.json", "--start", "1h")
    assert "the trace lasts only 1 ms" in result.stderr
    assert parse((warpline.folder / "out.json").read_bytes())["traceEvents"]
    summary = warpline.summary("out.json")
    assert (summary["slices"], summary["warnings"]) == (0, [])


def test_compression_over_many_pieces(warpline):
    events = [{"ph": "i", "name": os.urandom(64).hex(), "ts": i} for i in range(10000)]
    (warpline.folder / "in.json").write_text(json.dumps(events))
    plain = convert(warpline, "in.json")
    for name in ("a.json.gz", "b.json.gz", "c.json.zst"):
        warpline.run("convert", "in.json", "-o", name)
    files = files_in(warpline.folder)

    assert sorted(e["name"] for e in parse(plain)["traceEvents"]) == sorted(
        e["name"] for e in events
    )
    assert gzip.decompress(files["a.json.gz"]) == plain
    assert files["a.json.gz"] == files["b.json.gz"]
    assert files["c.json.zst"].startswith(b"\x28\xb5\x2f\xfd")
    assert convert(warpline, "-", input=files["c.json.zst"]) == plain


def test_output_may_be_the_input_and_keeps_its_link_and_mode(warpline):
    real, link = warpline.folder / "real.json", warpline.folder / "link.json"
    shutil.copyfile(STEP, real)
    real.chmod(0o640)
    link.symlink_to(real.name)
    warpline.run("convert", link, "-o", link)
    assert link.is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert files_in(warpline.folder) == dict.fromkeys(
        [real.name, link.name], convert(warpline, STEP)
    )


@pytest.mark.parametrize("name", ["old.json", "old.json.gz", "old.json.zst"])
def test_running_out_of_room_leaves_the_old_file(warpline, name):
    (warpline.folder / name).write_bytes(b"old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    result = warpline.run("convert", STEP, "-o", name, status=1, preexec_fn=limit)
    assert result.stderr == f"warpline: Cannot write “{name}”: File too large\n"
    assert files_in(warpline.folder) == {name: b"old"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_old_file(warpline, tmp_path_factory, number):
    """Control characters are slow to escape, which leaves time to send the signal."""
    source = tmp_path_factory.mktemp("source") / "in.json"
    samples = [{"ph": "i", "name": "\x01" * 2000, "ts": 1}] * 1000
    source.write_text(json.dumps(samples))
    (warpline.folder / "old.json").write_bytes(b"old")

    def restore():
        signal.signal(number, signal.SIG_DFL)

    command = [warpline.program, "convert", source, "-o", "old.json"]
    with subprocess.Popen(command, cwd=warpline.folder, preexec_fn=restore) as process:
        while process.poll() is None and len(os.listdir(warpline.folder)) == 1:
            pass
        process.send_signal(number)
    files = files_in(warpline.folder)
    assert list(files) == ["old.json"]
    if files["old.json"] != b"old":
        assert files["old.json"] == convert(warpline, source)
        pytest.skip("the file was complete before the signal came")
    assert process.returncode == -number


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("missing/out.json", "No such file or directory"),
        (".", "Is a directory"),
        ("/dev/full", "No space left on device"),
    ],
)
def test_unwritable_output(warpline, output, cause):
    result = warpline.run("convert", STEP, "-o", output, status=1)
    assert result.stderr == f"warpline: Cannot write “{output}”: {cause}\n"
    assert files_in(warpline.folder) == {}


def test_unreadable_input_writes_nothing(warpline):
    result = warpline.run("convert", "missing.json", "-o", "out.json", status=1)
    assert "missing.json" in result.stderr
    assert files_in(warpline.folder) == {}


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([STEP], "with -o"),
        (["-o", "x"], "Name one trace"),
        ([STEP, "-o", "x", "--start", "soon"], "“soon” is not a time"),
        ([STEP, "-o", "x", "--end", "0.5ns"], "finer than a nanosecond"),
        ([STEP, "-o", "x", "--start", "1s", "--end", "1000ms"], "must end after it starts"),
    ],
)
def test_bad_usage(warpline, words, complaint):
    assert complaint in warpline.run("convert", *words, status=2).stderr
    assert files_in(warpline.folder) == {}
