"""A trace that would not fit into memory is refused, not killed."""

import gzip
import json
import resource

import pytest
from support.build import BUILD, FIXTURES

REFUSAL = "bomb.json.gz”: The trace needs more than the "
EVENTS = {
    "slices": '{"ph":"X","ts":1,"dur":1},',
    "begins": '{"ph":"B","ts":1},',
    "flows": '{"ph":"s","ts":1,"id":1},',
    "counters": '{"ph":"C","ts":1,"args":{"a":1,"b":2,"c":3}},',
}


def write_bomb(folder, kind):
    """A few megabytes that expand to a hundred million events."""
    member = gzip.compress(EVENTS[kind].encode() * 100_000)
    (folder / "bomb.json.gz").write_bytes(gzip.compress(b"[") + member * 1000)


@pytest.mark.parametrize("kind", EVENTS)
def test_the_chosen_limit(warpline, kind):
    write_bomb(warpline.folder, kind)
    result = warpline.run("summary", "bomb.json.gz", status=1, env={"WARPLINE_MEMORY_LIMIT": "60M"})
    assert REFUSAL + "60.0" in result.stderr


@pytest.mark.skipif(BUILD.is_sanitized, reason="ASan reserves terabytes of address space")
@pytest.mark.parametrize("kind", EVENTS)
def test_ulimit(warpline, kind):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))

    write_bomb(warpline.folder, kind)
    assert REFUSAL in warpline.run("summary", "bomb.json.gz", status=1, preexec_fn=limit).stderr


def test_a_limit_that_is_no_size(warpline):
    trace = FIXTURES / "training-step.json"
    assert warpline.summary(trace, env={"WARPLINE_MEMORY_LIMIT": "0.5gB"})["slices"] > 0
    result = warpline.run("summary", trace, status=2, env={"WARPLINE_MEMORY_LIMIT": "lots"})
    assert "WARPLINE_MEMORY_LIMIT must be a size like 500M or 8G, not “lots”" in result.stderr


def test_stacks_that_swell_after_reading(warpline):
    frames = {str(i): {"name": f"{i:0200}", "parent": str(i - 1)} for i in range(1, 30_000)}
    events = [{"ph": "i", "ts": i, "sf": i} for i in range(1, 30_000)]
    trace = json.dumps({"traceEvents": events, "stackFrames": frames})
    (warpline.folder / "bomb.json.gz").write_bytes(gzip.compress(trace.encode(), 1))
    result = warpline.run(
        "summary", "bomb.json.gz", status=1, env={"WARPLINE_MEMORY_LIMIT": "400M"}
    )
    assert REFUSAL in result.stderr
