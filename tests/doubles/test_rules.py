"""Proves that the CUPTI double fails a client for each rule it breaks, and passes a correct one."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from support.build import BUILD

BROKEN_RULE_STATUS = 86
GPU_WORK = ("kernel", "memcpy", "peer_copy", "memset")
UNTIMED = "double_untimed_kernel"


@dataclass
class Run:
    status: int
    stderr: str
    lines: list[dict[str, Any]]

    def of_type(self, *types: str) -> list[dict[str, Any]]:
        return [line for line in self.lines if line["type"] in types]

    def count_names(self, line_type: str) -> Counter[str]:
        return Counter(line["name"] for line in self.of_type(line_type))


@dataclass
class Doubles:
    folder: Path
    major: int

    @property
    def cupti(self) -> Path:
        return self.folder / f"cupti{self.major}" / f"libcupti.so.{self.major}"

    def run(self, *workload: str, mistake: str = "", **variables: str) -> Run:
        environment = {
            **os.environ,
            "CUDA_INJECTION64_PATH": str(self.folder / "libdouble-wrong-client.so"),
            "DOUBLE_WRONG_CLIENT_CUPTI": str(self.cupti),
            "DOUBLE_WRONG_CLIENT_MISTAKE": mistake,
            **variables,
        }
        process = subprocess.run(
            [str(self.folder / "double-workload"), *workload],
            env=environment,
            capture_output=True,
            text=True,
            timeout=60,
        )
        lines = [json.loads(line) for line in process.stdout.splitlines()]
        return Run(process.returncode, process.stderr, lines)

    def run_cleanly(self, *workload: str, mistake: str = "", **variables: str) -> Run:
        run = self.run(*workload, mistake=mistake, **variables)
        assert (run.status, run.stderr) == (0, "")
        return run


@pytest.fixture(params=[12, 13], ids=["cupti12", "cupti13"])
def doubles(request: pytest.FixtureRequest) -> Doubles:
    folder = BUILD.folder / "tests" / "doubles"
    if not (folder / "double-workload").exists():
        pytest.skip(f"the doubles were not built in {folder}: they need the CUDA and CUPTI headers")
    return Doubles(folder, request.param)


def assert_broken(run: Run, rule: str) -> None:
    assert run.stderr == f"cupti double: broken rule: {rule}\n"
    assert run.status == BROKEN_RULE_STATUS


@pytest.mark.parametrize(
    "rule",
    [
        "second-subscriber",
        "enable-before-buffer-callbacks",
        "flush-before-buffer-callbacks",
        "clock-set-late",
        "thread-id-type-set-late",
        "serialising-kernel-kind",
        "misaligned-buffer",
        "buffer-still-held",
        "unread-drop-count",
        "no-forced-final-flush",
    ],
)
def test_rule_fires(doubles: Doubles, rule: str) -> None:
    assert_broken(doubles.run("basic", mistake=rule), rule)


def test_call_in_forked_child_fires(doubles: Doubles) -> None:
    rule = "call-in-forked-child"
    assert_broken(doubles.run("fork", mistake=rule), rule)


@pytest.mark.parametrize(
    ("function", "code", "name"),
    [
        ("cuptiSubscribe", 39, "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED"),
        ("cuptiSubscribe", 15, "CUPTI_ERROR_NOT_INITIALIZED"),
        ("cuptiEnableCallback", 8, "CUPTI_ERROR_OUT_OF_MEMORY"),
        ("cuptiSetThreadIdType", 27, "CUPTI_ERROR_NOT_SUPPORTED"),
        ("cuptiActivityRegisterTimestampCallback", 26, "CUPTI_ERROR_HARDWARE_BUSY"),
        ("cuptiActivityRegisterCallbacks", 35, "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES"),
        ("cuptiActivityEnable", 999, "CUPTI_ERROR_UNKNOWN"),
    ],
)
def test_client_must_stop_at_an_injected_failure(
    doubles: Doubles, function: str, code: int, name: str
) -> None:
    fault = f"{function}:{code}"
    stopped = doubles.run_cleanly("basic", CUPTI_DOUBLE_FAIL=fault)
    assert stopped.lines[1:] == [{"type": "error", "code": code, "name": name}]

    rule = "call-after-failed-initialisation"
    assert_broken(doubles.run("basic", mistake=rule, CUPTI_DOUBLE_FAIL=fault), rule)


@pytest.mark.parametrize("size", [209, 217])
def test_reading_past_the_last_record_crashes(doubles: Doubles, size: int) -> None:
    run = doubles.run("reset", mistake=f"reads-{size}-kernel-bytes", ASAN_OPTIONS="handle_segv=0")
    kernel_size = {12: 208, 13: 216}[doubles.major]
    assert run.status == (-signal.SIGSEGV if size > kernel_size else 0)


def test_basic_yields_the_documented_records(doubles: Doubles) -> None:
    run = doubles.run_cleanly("basic")

    assert run.lines[0]["version"] == {12: 18, 13: 130001}[doubles.major]
    assert [(device["name"], device["uuid_byte"]) for device in run.of_type("device")] == [
        ("Double GPU", 0xD0),
        ("Double GPU", 0xD1),
    ]
    assert len(run.of_type("unknown")) == 1
    assert Counter(
        (
            work["type"],
            work.get("name") or work["bytes"],
            work["device"],
            work["stream"],
            work["end"] - work["start"],
        )
        for work in run.of_type(*GPU_WORK)
    ) == {
        ("memcpy", 1 << 20, 0, 7, 100_000): 1,
        ("memset", 4096, 0, 7, 10_000): 1,
        ("kernel", UNTIMED, 0, 7, 0): 1,
        ("kernel", "_Z4gemmPKfS0_Pfi", 0, 7, 300_000): 3,
        ("kernel", "scale_kernel", 0, 8, 50_000): 3,
        ("kernel", "graph_node_kernel", 0, 7, 20_000): 4,
        ("kernel", "unranged_kernel", 0, 7, 5_000): 1,
        ("kernel", "_ZN4demo6reduceIfEEvPKT_PS1_i", 1, 9, 200_000): 2,
        ("peer_copy", 2 << 20, 0, 7, 150_000): 1,
        ("memcpy", 512 << 10, 1, 9, 80_000): 1,
    }
    assert run.count_names("api") == {
        "cudaLaunchKernel_v7000": 9,
        "cuLaunchKernel": 9,
        "cudaGraphLaunch_v10000": 1,
        "cuGraphLaunch": 1,
        "cudaMemcpyAsync_v3020": 2,
        "cudaMemcpyPeerAsync_v4000": 1,
        "cudaMemsetAsync_v3020": 1,
        "cudaDeviceSynchronize_v3020": 1,
    }


def test_basic_is_timed_on_the_clients_clock_in_causal_order(doubles: Doubles) -> None:
    before = time.monotonic_ns()
    run = doubles.run_cleanly("basic")
    after = time.monotonic_ns()
    calls = run.of_type("api")
    runtime = {call["correlation"]: call for call in calls if call["name"].startswith("cuda")}
    synchronize = runtime[max(runtime)]

    for call in calls:
        outer = runtime[call["correlation"]]
        assert before < outer["start"] <= call["start"] < call["end"] <= outer["end"] < after
    threads = {call["thread"] for call in calls}
    assert len(threads) == 2
    assert run.lines[0]["process"] in threads

    idle_at: Counter[tuple[int, int]] = Counter()
    timed = [work for work in run.of_type(*GPU_WORK) if work["start"]]
    for work in sorted(timed, key=lambda work: (work["correlation"], work.get("graph_node", 0))):
        stream = (work["device"], work["stream"])
        assert work["start"] == max(idle_at[stream], runtime[work["correlation"]]["end"] + 1000)
        assert work["end"] <= synchronize["end"]
        idle_at[stream] = work["end"]


def test_full_buffers_arrive_on_another_thread_out_of_order(doubles: Doubles) -> None:
    run = doubles.run_cleanly("many", "5000")

    assert run.count_names("kernel") == {"many_kernel": 5000, UNTIMED: 50}
    assert {buffer["thread"] for buffer in run.of_type("buffer")} - {run.lines[0]["process"]}
    arrivals = [kernel["correlation"] for kernel in run.of_type("kernel")]
    assert arrivals != sorted(arrivals)


def test_loop_launches_at_most_once_a_millisecond(doubles: Doubles) -> None:
    assert 1 <= doubles.run_cleanly("loop", "0.1").count_names("kernel")["loop_kernel"] <= 100


def test_correct_client_survives_a_fork(doubles: Doubles) -> None:
    run = doubles.run("fork")

    # Not run_cleanly: in the child, LeakSanitizer remarks on the threads that fork left behind.
    assert run.status == 0, run.stderr
    assert run.count_names("kernel") == {
        "before_fork_kernel": 3,
        "after_fork_kernel": 3,
        UNTIMED: 1,
    }


def test_flush_in_the_reset_callback_saves_the_work(doubles: Doubles) -> None:
    assert doubles.run_cleanly("reset").count_names("kernel")["before_reset_kernel"] == 3


def test_disabled_kind_yields_no_records(doubles: Doubles) -> None:
    run = doubles.run_cleanly("basic", mistake="kernels-disabled")

    assert run.of_type("kernel") == []
    assert len(run.of_type("memcpy")) == 2


def test_injected_drops_are_reported_once(doubles: Doubles) -> None:
    run = doubles.run_cleanly("basic", CUPTI_DOUBLE_DROP="7")
    assert run.of_type("dropped") == [{"type": "dropped", "count": 7}]


def test_declined_buffers_drop_their_records(doubles: Doubles) -> None:
    record_count = len(doubles.run_cleanly("basic").of_type(*GPU_WORK, "api", "device", "unknown"))
    run = doubles.run_cleanly("basic", mistake="declined-buffer")
    assert run.lines[1:] == [{"type": "dropped", "count": record_count}]


def test_workload_runs_with_nothing_injected(doubles: Doubles) -> None:
    assert doubles.run_cleanly("basic", CUDA_INJECTION64_PATH="").lines == []
