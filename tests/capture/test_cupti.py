"""The CUPTI path, against the doubles. tests/doubles/README.md gives their rules and workloads."""

from collections import Counter

import pytest
from support.build import BUILD
from support.capture import PYTHON, needs_doubles, record, with_time_to_start, write

pytestmark = needs_doubles

DOUBLES = BUILD.folder / "tests" / "doubles"
WORKLOAD = DOUBLES / "double-workload"
GEMM = "gemm(float const*, float const*, float*, int)"
REDUCE = "void demo::reduce<float>(float const*, float*, int)"
US = 1000

DRIVER_DOUBLE = f"""
    import ctypes
    driver = ctypes.CDLL({str(DOUBLES / "driver" / "libcuda.so.1")!r})
    def launch(name):
        assert driver.cuda_double_launch(name.encode(), 0, 7, ctypes.c_uint64(10_000)) == 0
"""


@pytest.fixture(params=[12, 13], ids="cupti{}".format)
def cupti_double(request, monkeypatch):
    library = DOUBLES / f"cupti{request.param}" / f"libcupti.so.{request.param}"
    monkeypatch.setenv("WARPLINE_CUPTI", str(library))
    return library


def kernels(run):
    return {kernel["name"]: kernel["count"] for kernel in run.summary["top_kernels"]}


def test_figures_are_exact(warpline, cupti_double):
    run = record(warpline, WORKLOAD, "basic")
    assert [(k["name"], k["count"], k["total_ns"]) for k in run.summary["top_kernels"]] == [
        (GEMM, 3, 900 * US),
        (REDUCE, 2, 400 * US),
        ("scale_kernel", 3, 150 * US),
        ("graph_node_kernel", 4, 80 * US),
        ("unranged_kernel", 1, 5 * US),
    ]
    assert [(d["model"], d["kernels"], d["kernel_ns"]) for d in run.summary["devices"]] == [
        ("Double GPU", 11, 1135 * US),
        ("Double GPU", 2, 400 * US),
    ]
    assert run.by_region("gpu_ns") == {
        "upload": 110 * US,
        "step": 1050 * US,
        "forward": 900 * US,
        "graph": 80 * US,
        "join": 0,
        "worker": 400 * US,
        "download": 230 * US,
    }
    assert (run.notes, run.warnings) == ({}, {})


def test_work_has_its_stream_launch_and_details(warpline, cupti_double):
    run = record(warpline, WORKLOAD, "basic")
    memory = [one for one in run.slices if one.category in ("gpu_memcpy", "gpu_memset")]
    assert {(m.name, m.pid, m.tid, m.duration, m.args["bytes"], m.cause) for m in memory} == {
        ("Memcpy HtoD (Pageable -> Device)", "0", "7", 100 * US, 1 << 20, "cudaMemcpyAsync"),
        ("Memset (Device)", "0", "7", 10 * US, 4 << 10, "cudaMemsetAsync"),
        ("Memcpy PtoP (Device -> Device)", "0", "7", 150 * US, 2 << 20, "cudaMemcpyPeerAsync"),
        ("Memcpy DtoH (Device -> Pinned)", "1", "9", 80 * US, 512 << 10, "cudaMemcpyAsync"),
    }

    launches = {one.args["correlation"]: one for one in run.named("cudaLaunchKernel")}
    for kernel in run.named(GEMM):
        launch = launches[kernel.args["correlation"]]
        assert (launch.parent, launch.track) == ("forward", "Main thread")
        assert launch.start < kernel.start
    wanted = {"grid": [64, 2, 1], "block": [128, 1, 1], "registers per thread": 32}
    assert run.named(GEMM)[0].args.items() >= {**wanted, "shared memory": 3072}.items()
    assert len({one.args["graph node id"] for one in run.named("graph_node_kernel")}) == 4


def test_python_region_owns_the_kernels_that_it_launches(warpline, cupti_double):
    write(warpline, "double.py", DRIVER_DOUBLE)
    script = """
        from double import launch
        for _ in range(3):
            launch("inside")  # region
            launch("outside")
    """
    write(warpline, "main.py", script)
    run = record(warpline, PYTHON, "main.py")
    assert kernels(run) == {"inside": 3, "outside": 3}
    assert run.by_region("gpu_ns") == {"<module>:3-3": 30 * US}


def test_many_buffers(warpline, cupti_double):
    run = record(warpline, WORKLOAD, "many", 20_000)
    assert (kernels(run), run.warnings) == ({"many_kernel": 20_000}, {})


def test_forked_child_leaves_cupti_alone(warpline, cupti_double):
    run = record(warpline, WORKLOAD, "fork")
    assert run.by_region("gpu_ns") == {"before_fork": 300 * US, "child": 0, "after_fork": 300 * US}
    assert run.summary["gpu"]["kernels"] == 6


def test_device_reset_flushes(warpline, cupti_double):
    assert record(warpline, WORKLOAD, "reset").by_region("gpu_ns") == {"before_reset": 300 * US}


def test_processes_share_gpus_but_not_launches(warpline, cupti_double):
    run = record(warpline, "sh", "-c", '"$0" basic & "$0" basic && wait $!', WORKLOAD)
    assert [device["kernels"] for device in run.summary["devices"]] == [22, 4]
    assert run.by_region("gpu_ns")["forward"] == 1800 * US
    assert sorted(Counter(one.track for one in run.named(GEMM)).values()) == [3, 3]


def test_window_is_flushed_before_the_program_is_stopped(warpline, cupti_double):
    write(warpline, "double.py", DRIVER_DOUBLE)
    script = """
        import json, os, time
        from double import launch
        with open(os.environ["WARPLINE_RECORDING"] + "/manifest.json") as file:
            manifest = json.load(file)
        start, end = manifest["window_start_ns"], manifest["window_end_ns"]
        launch("early")
        was_ready = time.monotonic_ns() < start - 1_000_000
        time.sleep(max(0, end - (end - start) // 4 - time.monotonic_ns()) / 1e9)
        launch("inside")
        if was_ready and time.monotonic_ns() < end - 1_000_000:
            print("in time", flush=True)
        time.sleep(max(0, end - time.monotonic_ns()) / 1e9)
        launch("late")
        time.sleep(1000)
    """
    write(warpline, "main.py", script)

    def attempt(seconds):
        run = record(
            warpline, PYTHON, "main.py", options=["--warmup", seconds, "--window", seconds]
        )
        return run if "in time" in run.stdout else None

    run = with_time_to_start(attempt)
    assert run.manifest["exit_status"] == 143
    assert kernels(run) == {"inside": 1}


def test_dropped_records_are_counted(warpline, cupti_double):
    run = record(warpline, WORKLOAD, "basic", env={"CUPTI_DOUBLE_DROP": 17})
    assert run.warnings == {"dropped_records": 17}
    assert "CUPTI dropped" in run.stderr


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("cuptiSubscribe:39", "already using CUPTI"),
        ("cuptiSubscribe:15", "cuptiSubscribe: CUPTI_ERROR_NOT_INITIALIZED, code 15"),
        ("cuptiEnableCallback:999", "cuptiEnableCallback"),
        ("cuptiSetThreadIdType:999", "cuptiSetThreadIdType"),
        ("cuptiActivityRegisterTimestampCallback:999", "cuptiActivityRegisterTimestampCallback"),
        ("cuptiActivityRegisterCallbacks:8", "cuptiActivityRegisterCallbacks"),
        ("cuptiActivityEnable:35", "cuptiActivityEnable"),
        ("cuptiActivityFlushAll:999", "cuptiActivityFlushAll"),
        ("cuptiActivityGetNextRecord:999", "cuptiActivityGetNextRecord"),
    ],
)
def test_failure_is_explained_and_the_rest_recorded(warpline, cupti_double, failure, reason):
    run = record(warpline, WORKLOAD, "basic", env={"CUPTI_DOUBLE_FAIL": failure})
    run = run.with_manifest(gpu_driver=True)
    assert reason in run.notes["no_gpu"]
    assert (run.counts["step"], run.summary["devices"]) == (3, [])


def test_failure_in_one_process_is_noted_beside_the_others_work(warpline, cupti_double):
    script = '"$0" basic && CUPTI_DOUBLE_FAIL=cuptiSubscribe:999 "$0" basic'
    run = record(warpline, "sh", "-c", script, WORKLOAD).with_manifest(gpu_driver=False)
    assert run.summary["gpu"]["kernels"] == 13
    assert "cuptiSubscribe" in run.notes["partial_gpu"]


def test_library_path_wins_over_the_systems_cupti(warpline, cupti_double, monkeypatch):
    monkeypatch.delenv("WARPLINE_CUPTI")
    env = {"LD_LIBRARY_PATH": f"{warpline.folder}::{cupti_double.parent}"}
    assert record(warpline, WORKLOAD, "basic", env=env).summary["gpu"]["kernels"] == 13


@pytest.mark.parametrize(
    ("command", "env", "with_driver"),
    [
        (["true"], {}, "never started CUDA"),
        ([WORKLOAD, "basic"], {"WARPLINE_CUPTI": "./absent.so"}, "could not be loaded (./absent"),
        ([WORKLOAD, "basic"], {"WARPLINE_CUPTI": "libm.so.6"}, "the library has no cupti"),
        ([WORKLOAD, "basic"], {"CUPTI_DOUBLE_FAIL": "cuptiSubscribe:999"}, "CUPTI failed"),
    ],
)
def test_missing_driver_is_the_first_reason(warpline, cupti_double, command, env, with_driver):
    run = record(warpline, *command, env=env)
    assert with_driver in run.with_manifest(gpu_driver=True).notes["no_gpu"]
    assert "no NVIDIA GPU, or no driver" in run.with_manifest(gpu_driver=False).notes["no_gpu"]


def test_program_that_leaves_the_gpu_idle(warpline, cupti_double):
    assert "ran nothing on the GPU" in record(warpline, WORKLOAD, "many", 0).notes["no_gpu"]
