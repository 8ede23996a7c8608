"""A real C program that uses NVIDIA's NVTX headers."""

import resource
import subprocess

from support.build import BUILD
from support.capture import needs_nvtx, record

pytestmark = needs_nvtx

PROGRAM = BUILD.folder / "tests" / "capture" / "nvtx-program"


def test_every_spelling(warpline):
    run = record(warpline, PROGRAM, "spellings")
    assert [(one.name, one.parent, one.instant) for one in run.slices[:6]] == [
        ("push", "", False),
        ("wide π 😀", "push", False),
        ("registered", "wide π 😀", False),
        ("mark", "registered", True),
        ("wide mark", "registered", True),
        ("wide registered", "registered", True),
    ]
    assert [one.name for one in run.slices[6:]] == ["start", "wide start", "start with attributes"]
    assert {(one.process, one.category, one.unfinished) for one in run.slices} == {
        ("nvtx-program", "nvtx", False)
    }
    assert (run.stdout, run.warnings) == ("done\n", {})


def test_domains_have_their_own_stacks_across_modules(warpline):
    run = record(warpline, PROGRAM, "domains")
    assert [(one.name, one.args.get("domain"), one.unfinished) for one in run.slices] == [
        ("default", None, False),
        ("begun in module", "library", False),
        ("mark", "library", False),
        ("start", "library", False),
    ]
    default, in_module, mark, _ = run.slices
    assert default.start + default.duration <= mark.start <= in_module.start + in_module.duration


def test_thread_names_and_a_range_across_threads(warpline):
    handed_over, *marks = record(warpline, PROGRAM, "threads").slices
    assert (handed_over.tid, handed_over.unfinished) == ("NVTX", False)
    assert [one.track for one in marks] == [
        "Main thread",
        f"loader ({marks[1].tid})",
        f"pool ({marks[2].tid})",
    ]


def test_misuse_is_survived_and_reported(warpline):
    run = record(warpline, PROGRAM, "misuse")
    assert [(one.name, one.unfinished) for one in run.slices] == [
        ("", False),
        ("bad \ufffd byte", False),
        ("x" * 32768, False),
        ("never popped", True),
    ]
    assert run.warnings["end_without_begin"] == 1


def test_busy_threads_lose_nothing(warpline):
    run = record(warpline, PROGRAM, "repeat", 20_000)
    assert (run.counts, run.warnings) == ({"repeated": 80_000}, {})


def test_killed_program_loses_nothing(warpline):
    run = record(warpline, PROGRAM, "die", 1000, status=137)
    assert (run.counts, run.warnings) == ({"open": 1, "repeated": 1000}, {})
    assert run.by_region("unfinished") == {"open": 1, "repeated": 0}


def test_program_runs_on_when_the_file_cannot_grow(warpline):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (256 * 1024, 256 * 1024))

    run = record(warpline, PROGRAM, "repeat", 20_000, preexec_fn=limit_file_size)
    assert run.stdout == "done\n"
    assert 0 < run.counts["repeated"] < 80_000
    assert "File too large" in run.notes["collector_stopped"]


def test_program_started_after_the_recording_is_left_alone(warpline):
    run = record(warpline, "env", "-0")
    variables = dict(entry.split("=", 1) for entry in run.stdout.split("\0")[:-1])
    assert "NVTX_INJECTION64_PATH" in variables
    late = subprocess.run([PROGRAM, "spellings"], env=variables, capture_output=True)
    assert (late.returncode, late.stderr, run.events_files) == (0, b"", [])
