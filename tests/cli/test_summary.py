"""`warpline summary`. The expected figures are worked out from the fixture's events.

training-step.json is a made-up step in Kineto's format. In microseconds from its start:

    main thread   step 0-900, with forward 10-210; launches at 30, 100, 450 and 910
    autograd      the backward of forward's aten::mm 300-400; a launch at 320
    GPU 0         gemm 50-150.001, copy 160-190, gemm 350-550, all-reduce 500-750
    GPU 1         adam 960-1000
"""

import gzip
import json
import re
import subprocess
import unicodedata

import pytest
from support.build import FIXTURES

STEP = FIXTURES / "training-step.json"
GPU_KEYS = "kernels kernel_ns span_ns busy_ns compute_ns communication_ns overlap_ns"


def gpu(*figures, **more):
    return {**dict(zip(GPU_KEYS.split(), figures)), **more}


def kernel(name, duration=1):
    return {"ph": "X", "cat": "kernel", "name": name, "pid": 0, "tid": 7, "ts": 1, "dur": duration}


def write_trace(path, events):
    path.write_text(json.dumps({"traceEvents": events}))
    return path


def table_under(title, markdown):
    """The cells of a section's table, without the rule under its head."""
    lines = markdown.partition(f"# {title}\n\n")[2].partition("\n\n")[0].splitlines()
    rows = [[cell.strip() for cell in re.findall(r"\|((?:\\.|[^|\\])+)", line)] for line in lines]
    assert all(re.fullmatch("-+:?", cell) for cell in rows.pop(1))
    return rows


def assert_inert(output):
    kinds = {unicodedata.category(character) for character in output.replace("\n", "")}
    assert not kinds & {"Cc", "Cf", "Zl", "Zp"}


def test_totals(warpline):
    summary = warpline.summary(STEP)
    host = 900 + 200 + 50 + 100 + 60 + 4 * 10 + 20
    device = 700 + 100 + 30 + 200 + 250 + 40
    assert summary["slices"] == 16
    assert summary["slice_ns"] == (host + device) * 1000 + 1
    assert summary["duration_ns"] == 1_000_000
    assert summary["instants"] == 1
    assert summary["warnings"] == []


def test_gpu_figures(warpline):
    summary = warpline.summary(STEP)
    assert summary["gpu"] == gpu(4, 590_001, 950_000, 570_001, 340_001, 250_000, 50_000)
    model = "Example GPU"
    assert summary["devices"] == [
        gpu(3, 550_001, 700_000, 530_001, 300_001, 250_000, 50_000, name="GPU 0", model=model),
        gpu(1, 40_000, 40_000, 40_000, 40_000, 0, 0, name="GPU 1", model=model),
    ]
    assert [(row["name"], row["count"], row["total_ns"]) for row in summary["top_kernels"]] == [
        ("gemm", 2, 300_001),
        ("ncclKernel_AllReduce", 1, 250_000),
        ("adam", 1, 40_000),
    ]


def test_regions(warpline):
    keys = ("name", "count", "cpu_ns", "gpu_ns", "gpu_backward_ns", "first", "last")
    assert [tuple(map(row.get, keys)) for row in warpline.summary(STEP)["regions"]] == [
        ("step", 1, 900_000, 580_001, 200_000, None, None),
        ("user_annotated: forward:10-12", 1, 200_000, 130_001, 200_000, 10, 12),
    ]


def test_markdown(warpline):
    result = warpline.run("summary", STEP)
    assert result.stderr == ""
    assert table_under("training-step.json", result.stdout) == [
        ["Length", "Slices", "Summed slice time", "Instants", "Tracks"],
        ["1.00 ms", "16", "2.69 ms", "1", "5"],
    ]
    assert table_under("GPUs", result.stdout)[1:] == [
        ["GPU 0", "Example GPU", "3", "700 µs", "530 µs", "300 µs", "250 µs", "50.0 µs"],
        ["GPU 1", "Example GPU", "1", "40.0 µs", "40.0 µs", "40.0 µs", "0 ns", "0 ns"],
    ]
    assert table_under("Top kernels", result.stdout)[1] == ["gemm", "2", "300 µs", "150 µs"]
    assert table_under("Regions and annotations", result.stdout)[:2] == [
        ["Region", "Count", "CPU", "GPU", "GPU backward"],
        ["step", "1", "900 µs", "580 µs", "200 µs"],
    ]
    assert "Warnings" not in result.stdout


def zstd(data):
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("step.json.gz", gzip.compress),
        ("two-members.json.gz", lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:])),
        ("compressed.json", gzip.compress),
        ("not-compressed.json.gz", bytes),
        ("step.json.zst", zstd),
        ("utf-16.json", lambda data: data.decode().encode("utf-16")),
    ],
)
def test_format_is_recognised_by_content(warpline, tmp_path, name, encode):
    (tmp_path / name).write_bytes(encode(STEP.read_bytes()))
    assert warpline.summary(name) == warpline.summary(STEP)


def test_dash_is_always_standard_input(warpline, tmp_path):
    (tmp_path / "-").mkdir()
    assert warpline.summary("-", input=STEP.read_text()) == warpline.summary(STEP)


def test_kernels_are_ranked_by_total_then_name(warpline, tmp_path):
    names = [f"k{number:02}" + "x" * 200 for number in range(12)]
    trace = write_trace(tmp_path / "t.json", [*map(kernel, reversed(names)), kernel("z", 2)])
    assert [row["name"] for row in warpline.summary(trace)["top_kernels"]] == ["z", *names]
    markdown = warpline.run("summary", trace).stdout
    assert len(table_under("Top kernels", markdown)) == 1 + 10
    assert "And 3 more." in markdown


def test_trace_without_gpu(warpline, tmp_path):
    trace = write_trace(tmp_path / "t.json", [{**kernel("aten::mm"), "cat": "cpu_op"}])
    summary = warpline.summary(trace)
    assert summary["gpu"] == gpu(0, 0, 0, 0, 0, 0, 0)
    assert summary["devices"] == summary["top_kernels"] == summary["regions"] == []
    assert "##" not in warpline.run("summary", trace).stdout


def test_repairs_are_reported(warpline, tmp_path):
    (tmp_path / "cut.json").write_text(STEP.read_text().partition('"aten::mm"')[0])
    summary = warpline.summary("cut.json")
    assert summary["slices"] == 2
    assert [(row["cause"], row["count"]) for row in summary["warnings"]] == [("truncated", 1)]
    assert "## Warnings\n\n- The data is cut short" in warpline.run("summary", "cut.json").stdout


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file or directory"),
        ("folder", "It is a folder, but not a recording"),
        (b"", "the file is empty"),
        (b"loss: 0.3\n", "the file is text that starts with “loss: 0.3\\n”"),
        (b"\x7fELF\0\0", "the file is binary data"),
        (b"PK\x03\x04", "a zip archive"),
        (b'{"lr": 0.1}', "no events under “traceEvents” (its first keys: lr)"),
        (b"[1, 2]", "holds no trace events"),
        (b"\x1f\x8b\x08\0", "damaged or cut short"),
    ],
)
def test_refusal_names_the_path_and_the_cause(warpline, tmp_path, options, content, cause):
    if content == "folder":
        (tmp_path / "run.json").mkdir()
    elif content is not None:
        (tmp_path / "run.json").write_bytes(content)
    result = warpline.run("summary", *options, "run.json", status=1)
    assert result.stdout == ""
    (message,) = result.stderr.splitlines()
    assert message.startswith("warpline: Cannot open “run.json”: ")
    assert cause in message


def test_markup_in_names_stays_text(warpline, tmp_path):
    name = r"a|b <img> [x](y) *c* `d` _e_ f_g &lt; ~~h~~ $i$ \|"
    markdown = warpline.run("summary", write_trace(tmp_path / "*t* #", [kernel(name)])).stdout
    assert markdown.startswith("# \\*t\\* \\#\n")
    assert table_under("Top kernels", markdown)[1] == [
        r"a\|b \<img> \[x\](y) \*c\* \`d\` \_e\_ f_g \&lt; \~\~h\~\~ \$i\$ \\\|",
        *["1", "1.00 µs", "1.00 µs"],
    ]


def test_control_characters_do_not_reach_the_terminal(warpline, tmp_path):
    text = "a\x1b[2J\x9b2J\r\n\a\x7f\u202e\u200f\u2028z"
    events = [
        kernel(text),
        {**kernel(text), "cat": "user_annotation", "pid": 1},
        {"ph": "M", "name": "process_name", "pid": 0, "args": {"name": text}},
    ]
    trace = write_trace(tmp_path / text, events)
    assert warpline.summary(trace)["top_kernels"][0]["name"] == text
    assert_inert(warpline.run("summary", trace, text=False).stdout.decode())
    assert_inert(warpline.run("summary", "--json", trace, text=False).stdout.decode())

    for content in (text, json.dumps({text: 1})):
        trace.write_text(content)
        assert_inert(warpline.run("summary", trace, status=1, text=False).stderr.decode())


def test_full_disk_is_a_failure(warpline):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [warpline.program, "summary", STEP], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert result.returncode == 1
    assert "Cannot write the result: No space left on device" in result.stderr
