"""Regions are recorded in unedited Python, which behaves as it does without Warpline."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from support.capture import CONFIG, PYTHON, record, write


def record_unchanged(warpline, *arguments, **variables):
    """Records Python, checking its status and its output, as one log, against a plain run's."""
    command = ["sh", "-c", 'exec "$@" 2>&1', "sh", PYTHON, *arguments]
    env = {"PYTHONUNBUFFERED": "", **variables}
    plain = subprocess.run(
        command, cwd=warpline.folder, env={**os.environ, **env}, capture_output=True, text=True
    )
    status = plain.returncode if plain.returncode >= 0 else 128 - plain.returncode
    run = record(warpline, *command, env=env, status=status)
    assert run.stdout == plain.stdout
    return run


@pytest.mark.parametrize("arguments", ["app/main.py", "link.py", "-m app.main"])
def test_main_script_sees_nothing_new(warpline, arguments):
    script = """
        "The docstring."
        import ctypes, sys, time, traceback
        for turn in range(3):
            time.sleep(0.002)  # region
        print(sorted(globals()), __name__, __file__, __doc__, __package__, type(__loader__))
        print(sys.argv, sys.path, len(traceback.extract_stack()), ctypes.CDLL(None).abs(-1))
    """
    path = write(warpline, "app/main.py", script)
    (warpline.folder / "link.py").symlink_to(path)
    run = record_unchanged(warpline, *arguments.split(), "an argument")

    (region,) = run.summary["regions"]
    assert (region["name"], region["count"]) == ("user_annotated: <module>:4-4", 3)
    assert (region["file"], region["first"], region["last"]) == (str(path), 4, 4)
    assert region["id"] in (warpline.folder / CONFIG).read_text()
    assert region["cpu_ns"] >= 6_000_000
    assert run.warnings == {}


@pytest.mark.parametrize(
    "ending",
    ["1 + {}['key']", "next(iter([]))", "exit('reason')", "exit(4)", "raise KeyboardInterrupt"],
)
def test_tracebacks_and_statuses_are_unchanged(warpline, ending):
    write(warpline, "helper.py", f"def fail():\n    {ending}  # region\n")
    write(warpline, "main.py", "import helper\nprint('before')\nhelper.fail()  # region\n")
    run = record_unchanged(warpline, "main.py")
    assert run.manifest["exit_status"] != 0
    assert run.by_region("unfinished") == {"<module>:3-3": 0, "fail:2-2": 0}


def test_syntax_error_is_pythons_own(warpline):
    write(warpline, "main.py", "x = 1  # region\nx = = 2\n")
    assert "does not compile" in record_unchanged(warpline, "main.py").notes["region_refused"]


def test_region_that_runs_at_shutdown(warpline):
    script = """
        import atexit
        class Log:
            def __del__(self):
                print("closed")  # region
        log = Log()
        @atexit.register
        def leave():
            print("leaving")  # region
    """
    write(warpline, "main.py", script)
    assert record_unchanged(warpline, "main.py").counts == {"__del__:4-4": 1, "leave:8-8": 1}


def test_imported_modules_and_their_bytecode(warpline):
    write(warpline, "pkg/__init__.py", "from .deep import value  # region\n")
    write(warpline, "pkg/deep.py", "one = 1\nvalue = one  # region\n")
    write(warpline, "main.py", "import pkg\nprint(pkg.value)\n")
    run = record_unchanged(warpline, "main.py", PYTHONDONTWRITEBYTECODE="")
    assert run.counts == {"<module>:1-1": 1, "<module>:2-2": 1}
    caches = list(warpline.folder.rglob("*.pyc"))
    assert caches and not any(b"__warpline" in cache.read_bytes() for cache in caches)


@pytest.mark.parametrize("name", ["ctypes", "struct"])
def test_programs_module_is_not_hidden_by_one_that_the_runtime_used(warpline, name):
    write(warpline, f"{name}.py", "print('my own')\n")
    write(warpline, "main.py", f"import {name}  # region\n")
    run = record_unchanged(warpline, "main.py")
    assert (run.stdout, run.counts) == ("my own\n", {"<module>:1-1": 1})


@pytest.mark.parametrize("body", ["print({name!r})", "import {name}"])
def test_users_own_sitecustomize_still_runs(warpline, body):
    write(warpline, "site/sitecustomize.py", body.format(name="customised"))
    write(warpline, "main.py", "import sys\nprint(sys.path)  # region\n")
    run = record_unchanged(warpline, "main.py", PYTHONPATH=str(warpline.folder / "site"))
    assert "customised" in run.stdout
    assert run.counts == {"<module>:2-2": 1}


def test_threads_have_their_own_tracks(warpline):
    script = """
        import threading
        barrier = threading.Barrier(3)
        def work():
            barrier.wait()  # region
        for _ in range(2):
            threading.Thread(target=work).start()
        work()
    """
    write(warpline, "main.py", script)
    slices = record(warpline, PYTHON, "main.py").slices
    assert len({one.tid for one in slices}) == len(slices) == 3


def test_interleaved_tasks_are_one_slice_each(warpline):
    script = """
        import asyncio
        async def task(before, after):
            before.set(); await after.wait()  # region
        async def main():
            a, b, c = (asyncio.Event() for _ in range(3))
            first, second = asyncio.create_task(task(a, b)), asyncio.create_task(task(b, c))
            await first
            c.set()
            await second
        asyncio.run(main())
    """
    write(warpline, "main.py", script)
    first, second = record(warpline, PYTHON, "main.py").slices
    assert second.start < first.start + first.duration < second.start + second.duration


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_child_processes(warpline, method):
    script = f"""
        import multiprocessing
        def work():
            pass  # region
        def start():
            multiprocessing.get_context("{method}").Process(target=work).start()  # region
        if __name__ == "__main__":
            work(); start(); start()
    """
    write(warpline, "main.py", script)
    run = record(warpline, PYTHON, "main.py")
    assert (run.counts, run.warnings) == ({"work:3-3": 3, "start:5-5": 2}, {})
    assert len({one.pid for one in run.slices}) == 3


def test_exec_stays_one_process(warpline):
    script = """
        import os, sys
        pass  # region
        if not sys.argv[1:]:
            os.execv(sys.executable, [sys.executable, "main.py", "again"])
    """
    write(warpline, "main.py", script)
    first, second = record(warpline, PYTHON, "main.py").slices
    assert (first.pid, first.tid) == (second.pid, second.tid)


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-8", "\r")]
)
def test_encodings_and_line_ends(warpline, encoding, line_end):
    lines = [f"# coding: {encoding.removesuffix('-sig')}", "if 1:", "\tprint('é',", "1)", "x = 1"]
    (warpline.folder / "é b.py").write_bytes(line_end.join(lines).encode(encoding))
    warpline.run("region", "add", "é b.py:3")
    run = record(warpline, PYTHON, "é b.py")
    assert (run.stdout, run.counts) == ("é 1\n", {"<module>:3-4": 1})


def test_notes_say_why_a_region_is_missing(warpline):
    write(warpline, "gone.py", "pass  # region\n").write_text("x = 1\n")
    write(warpline, "edited.py", "pass  # region\n")
    write(warpline, "unused.py", "pass  # region\n")
    write(warpline, "main.py", "open('edited.py', 'w').write('print(1)')\nimport edited\n")
    run = record(warpline, PYTHON, "main.py")
    assert (run.stdout, run.counts) == ("1\n", {})
    assert "gone.py:1-1" in run.notes["region_lost"]
    assert "edited.py:1-1 was not recorded: its file changed" in run.notes["region_refused"]
    assert "unused.py:1-1 did not run" in run.notes["region_not_run"]
    assert "no_python" not in run.notes


@pytest.mark.parametrize("start", [[PYTHON, "-I"], ["env", "PYTHONPATH=.", PYTHON]])
def test_note_when_python_never_loads_the_runtime(warpline, start):
    write(warpline, "main.py", "print('ran')  # region\n")
    run = record(warpline, *start, "main.py")
    assert run.stdout == "ran\n"
    assert "no_python" in run.notes and "region_not_run" not in run.notes


def test_crossing_regions_of_a_foreign_config_do_no_harm(warpline):
    write(warpline, "main.py", "print(1)\nprint(2)\nprint(3)\n")
    entries = [{"start_line": 1, "end_line": 2}, {"start_line": 2, "end_line": 3}]
    write(
        warpline, CONFIG, json.dumps({"targets": {"main": {"func_line_range_wrappings": entries}}})
    )
    run = record_unchanged(warpline, "main.py")
    assert run.counts == {"<module>:1-2": 1}
    assert "crosses another region" in run.notes["region_refused"]


@pytest.mark.parametrize("seed", range(4))
def test_random_regions_leave_the_output_unchanged(warpline, seed):
    source = Path(__file__).with_name("varied_program.py").read_text()
    write(warpline, "main.py", source)
    n_lines = source.count("\n")
    generator = random.Random(seed)
    for _ in range(30):
        first = generator.randint(1, n_lines)
        last = min(n_lines, first + generator.choice([0, 0, 0, 1, 2, 5, 15]))
        result = warpline.run("region", "add", f"main.py:{first}-{last}", status=None)
        assert result.returncode == 0 or "Cannot add a region" in result.stderr

    run = record_unchanged(warpline, "main.py")
    assert run.stdout.endswith("the end\n")
    assert len(run.counts) >= 10
    assert not {"region_refused", "region_lost"} & set(run.notes)
    assert run.warnings == {}
