"""Version 1 of the recording format, and recordings that are damaged.

The fixture was recorded on the CUPTI double: two regions of a Python script that launches kernels,
then `double-workload basic`. It is never recorded again: later versions must go on reading it.
"""

import json
import random
import shutil
import struct

import pytest
from support.build import FIXTURES
from support.capture import PYTHON, Recording, record, write
from support.events import BLOCK, checksum, chunks, pack_record, seal

FIXTURE = FIXTURES / "recording-v1"
N_SLICES = 61
PUSH, POP, REGION, END = 1, 2, 5, 6


@pytest.fixture
def copy(warpline):
    return Recording(warpline, shutil.copytree(FIXTURE, warpline.folder / "copy"))


@pytest.fixture
def workload_file(copy):
    """It has a chunk for the main thread, then one for the worker."""
    return copy.events_files[1]


@pytest.mark.parametrize("entry", [".", "manifest.json", "process-23400-0.events"])
def test_version_1_stays_readable(warpline, entry):
    run = Recording(warpline, FIXTURE / entry)
    assert (run.summary["slices"], run.summary["slice_ns"]) == (N_SLICES, 5_537_153)
    assert [(d["kernels"], d["kernel_ns"]) for d in run.summary["devices"]] == [
        (13, 1_155_000),
        (2, 400_000),
    ]
    (step,) = (region for region in run.summary["regions"] if region.get("id") == "0123456789ab")
    assert (step["name"], step["file"]) == ("user_annotated: step:5-5", "/workspace/train.py")
    assert (step["count"], step["cpu_ns"], step["gpu_ns"]) == (2, 1_128_794, 20_000)
    assert run.by_region("gpu_ns")["download"] == 230_000
    assert run.named("Memcpy HtoD (Pageable -> Device)")[0].args["bytes"] == 1 << 20
    assert run.named("scale_kernel")[0].args["grid"] == [64, 2, 1]
    assert (list(run.notes), run.warnings) == (["region_not_run"], {})


def test_version_1_is_what_is_written(warpline):
    write(warpline, "a.py", "import os\nprint(os.getpid())  # region\n")
    run = record(warpline, PYTHON, "a.py")
    pinned = json.loads((FIXTURE / "manifest.json").read_text())
    assert run.manifest.keys() >= pinned.keys() and run.manifest["version"] == 1
    assert run.manifest["regions"][0].keys() >= pinned["regions"][0].keys()

    data = run.events_files[0].read_bytes()
    assert struct.unpack_from("<8sII", data) == (b"WPLEVENT", 1, int(run.stdout))
    assert struct.unpack_from("<Q", data, 112) == (len(data),)
    ((offset, start, end),) = chunks(data)
    assert struct.unpack_from("<I", data, offset + 20) == (checksum(data[start:end]),)
    (region,) = run.slices
    time = run.manifest["launch_ns"] + region.start
    assert data[start:end].endswith(
        pack_record(REGION, 0, struct.pack("<qQ", time, 1))
        + pack_record(END, 0, struct.pack("<qQ", time + region.duration, 1))
    )


def test_unknown_records_and_fields_are_skipped(copy, workload_file):
    data = bytearray(workload_file.read_bytes())
    offset, start, end = list(chunks(data))[-1]
    time = copy.manifest["launch_ns"]
    added = (
        pack_record(200, 0, bytes(64), b"a new type")
        + pack_record(PUSH, 9, struct.pack("<qQ", time, 12345), b"grown")
        + pack_record(POP, 9, struct.pack("<q", time + 7))
    )
    data[end : end + len(added)] = added
    seal(data, offset, start, end + len(added))
    workload_file.write_bytes(data)
    assert (copy.summary["slices"], copy.warnings) == (N_SLICES + 1, {})
    assert copy.by_region("cpu_ns")["grown"] == 7


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"version": 2}, "Update Warpline"), ({"format": "x"}, "not a recording")],
)
def test_other_format_is_refused(warpline, copy, changes, message):
    copy.with_manifest(**changes)
    assert message in warpline.run("summary", copy.path, status=1).stderr


def test_flipped_bit_costs_one_chunk(copy, workload_file):
    data = bytearray(workload_file.read_bytes())
    offset, start, _ = list(chunks(data))[1]
    data[start + 9] ^= 1
    workload_file.write_bytes(data)
    assert [(w["cause"], w["offset"]) for w in copy.summary["warnings"]] == [
        ("damaged_chunk", offset)
    ]
    assert copy.summary["slices"] == N_SLICES - 1 and "worker" not in copy.counts


@pytest.mark.parametrize("size", [0, 100, BLOCK, BLOCK + 500, 2 * BLOCK])
def test_truncation_is_reported(copy, workload_file, size):
    workload_file.write_bytes(workload_file.read_bytes()[:size])
    assert {"truncated", "damaged_chunk"} & set(copy.warnings)
    assert copy.counts["step:5-5"] == 2


def damage_events(generator, path):
    data = bytearray(path.read_bytes())
    offset, start, end = generator.choice(list(chunks(data)))
    low, high = generator.choice([(0, 120), (offset, start), (start, end), (start, end)])
    for _ in range(generator.choice([1, 3, 20])):
        at = generator.randrange(low, high, 8)
        if generator.random() < 0.5:
            data[at + generator.randrange(8)] = generator.randrange(256)
        else:
            struct.pack_into("<q", data, at, generator.choice([0, -1, 2**62, 2**63 - 1, -(2**63)]))
    if low == start:
        seal(data, offset, start, end)  # Or the checksum would keep the damage from the reader.
    path.write_bytes(data[: generator.randrange(len(data))] if generator.random() < 0.2 else data)


def damage_manifest(generator, path):
    manifest = json.loads(path.read_text())
    for _ in range(3):
        part = generator.choice([manifest, manifest, manifest["regions"][0]])
        key = generator.choice([key for key in part if key not in ("format", "version", "regions")])
        part[key] = generator.choice([None, 0, -1, 2**63 - 1, 1e300, "", [None], {}])
    path.write_text(json.dumps(manifest))


@pytest.mark.parametrize("seed", range(4))
def test_random_damage_never_stops_the_reader(warpline, copy, seed):
    generator = random.Random(seed)
    for _ in range(25):
        shutil.copytree(FIXTURE, copy.path, dirs_exist_ok=True)
        damage_events(generator, generator.choice(copy.events_files))
        if generator.random() < 0.3:
            damage_manifest(generator, copy.path / "manifest.json")
        summary = warpline.summary(copy.path)
        assert summary["slices"] <= 2 * N_SLICES and summary["slice_ns"] >= 0
