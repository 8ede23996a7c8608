"""The acceptance checks that come with the public data."""

import gzip
import json
import subprocess
import sys

import pytest
from support.build import BUILD


@pytest.mark.parametrize("data", ["traces", "awkward"])
def test_check(shared, data):
    result = subprocess.run(
        [sys.executable, shared / "tools" / "check", BUILD.program, data],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", ["h100-regions", "v100-ns", "nccl"])
def test_sequence_numbers_give_the_links_that_flows_do(warpline, shared, name):
    source = shared / "data" / "traces" / f"{name}.json.gz"
    trace = json.loads(gzip.decompress(source.read_bytes()), parse_float=str)
    events = trace["traceEvents"]
    trace["traceEvents"] = [event for event in events if event.get("cat") != "fwdbwd"]
    assert len(trace["traceEvents"]) < len(events)
    (warpline.folder / "without.json").write_text(json.dumps(trace))

    regions = warpline.summary(source)["regions"]
    assert any(region["gpu_backward_ns"] for region in regions)
    assert warpline.summary("without.json")["regions"] == regions
