"""`warpline trace`: options, exit statuses, the window and signals."""

import json
import os
import pty
import select
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.capture import CONFIG, PYTHON, Recording, record, with_time_to_start, write

SECOND = 10**9

# It acts by the window's own times, so that what falls inside does not depend on the load.
PUNCTUAL = """
    import json, os, sys, time
    with open(os.environ["WARPLINE_RECORDING"] + "/manifest.json") as file:
        manifest = json.load(file)
    def wait_for(key):
        while time.monotonic_ns() < manifest[key]:
            time.sleep(0.005)
    def is_before(key):
        return time.monotonic_ns() < manifest[key]

    def early():
        pass  # region
    def inside():
        pass  # region
    def late():
        pass  # region
    def throughout():
        try:  # region
            for _ in range(5000):
                early()
            was_ready = is_before("window_start_ns")
            wait_for("window_start_ns")
            inside()
            if was_ready and is_before("window_end_ns"):
                print("in time", flush=True)
            wait_for("window_end_ns")
            late()
        finally:
            time.sleep(float(sys.argv[1]))
    throughout()
    sys.exit(7)
"""

WAITING = """
    import os, time
    def wait():
        os.write(1, b"%d\\n" % os.getpid()); time.sleep(100)  # region
    wait()
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def heed_signals():
    """The tests may have been started with some ignored, as in a background job."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def running(warpline, *command):
    """Yields `warpline trace` and the pid that its command prints once it is ready."""
    words = [warpline.program, "trace", "-o", "out", "--", *command]
    with subprocess.Popen(
        words, cwd=warpline.folder, stdout=subprocess.PIPE, preexec_fn=heed_signals
    ) as process:
        pid = int(process.stdout.readline())
        try:
            yield process, pid
        finally:
            process.kill()
            if is_running(pid):
                os.kill(pid, signal.SIGKILL)


def test_command_keeps_its_input_output_and_arguments(warpline):
    script = 'cat; echo "$@"; echo error >&2'
    run = record(warpline, "sh", "-c", script, "sh", "--", "-o", options=["-q"], input="input\n")
    assert (run.stdout, run.stderr) == ("input\n-- -o\n", "error\n")
    assert [path.name for path in run.path.iterdir()] == ["manifest.json"]
    assert "empty" in run.notes


@pytest.mark.parametrize(("script", "status"), [("exit 3", 3), ("kill -USR1 $$", 138)])
def test_status_is_the_commands(warpline, script, status):
    run = record(warpline, "sh", "-c", script, status=status)
    assert f"ended with status {status}" in run.stderr
    assert run.manifest["exit_status"] == status


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("no-such-program", 127, "“no-such-program”: command not found"),
        ("train.py", 127, "write “python3 train.py”"),
        ("./orphan", 127, "interpreter that it names"),
        ("./train.py", 126, "not executable"),
        ("./folder", 126, "not executable"),
    ],
)
def test_command_that_cannot_run_leaves_no_recording(warpline, command, status, message):
    write(warpline, "train.py", "pass\n")
    write(warpline, "orphan", "#!/no/such/interpreter\n").chmod(0o755)
    (warpline.folder / "folder").mkdir()
    run = record(warpline, command, status=status)
    assert message in run.stderr
    assert not run.path.exists()


def test_denied_search_of_the_path(warpline):
    write(warpline, "bin/file", "")
    (warpline.folder / "bin" / "folder").mkdir()
    env = {"PATH": warpline.folder / "bin"}
    assert "not executable" in record(warpline, "file", env=env, status=126).stderr
    assert "command not found" in record(warpline, "folder", env=env, status=127).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Give the command"),
        ("--window soon -- true", "not a duration"),
        ("--warmup -1s -- true", "not a duration"),
        ("--after-window pause -- true", "“stop” or “continue”"),
        ("--warmup 2s --window-timeout 1s -- true", "longer than --warmup"),
    ],
)
def test_bad_usage(warpline, words, message):
    assert message in warpline.run("trace", *words.split(), status=2).stderr


def test_nothing_runs_if_it_cannot_be_recorded(warpline):
    write(warpline, "used/notes.txt", "mine")
    command = ("--", "touch", "ran")
    assert "not empty" in warpline.run("trace", "-o", "used", *command, status=1).stderr
    assert (
        "Cannot record" in warpline.run("trace", "-o", "used/notes.txt", *command, status=1).stderr
    )
    write(warpline, CONFIG, "{")
    assert "config.json" in warpline.run("trace", *command, status=1).stderr
    assert not (warpline.folder / "ran").exists()
    assert os.listdir(warpline.folder / "used") == ["notes.txt"]


def test_default_folder_is_new_each_time(warpline):
    for _ in range(2):
        stderr = warpline.run("trace", "--name", "a/b c", "true").stderr
    folders = sorted(Path(os.environ["XDG_DATA_HOME"], "warpline", "recordings").iterdir())
    assert len(folders) == 2 and stderr.endswith(f" in {folders[1]}\n")
    assert json.loads((folders[1] / "manifest.json").read_text())["name"] == "a/b c"


def test_workspace_and_profile_choose_the_regions(warpline):
    write(warpline, "project/a.py", "pass\n")
    options = ("--workspace", "project", "--profile", "mine", "--type", "NVTX")
    warpline.run("region", "add", "a.py:1", *options)
    assert record(warpline, PYTHON, "project/a.py", options=options).counts == {"<module>:1-1": 1}


@pytest.mark.parametrize(("after", "linger", "status"), [("stop", 100, 0), ("continue", 0.1, 7)])
def test_only_the_window_is_recorded(warpline, after, linger, status):
    write(warpline, "a.py", PUNCTUAL)

    def attempt(seconds):
        options = ["--warmup", seconds, "--window", seconds / 2, f"--after-window={after}"]
        run = record(warpline, PYTHON, "a.py", linger, options=options, status=status)
        return (run, seconds) if "in time" in run.stdout else None

    run, seconds = with_time_to_start(attempt)
    assert run.counts == {"inside:13-13": 1, "throughout:17-28": 1}
    outer = run.slices[0]
    assert (outer.start, outer.duration) == (round(seconds * SECOND), round(seconds * SECOND / 2))
    assert outer.clipped and outer.unfinished
    assert run.manifest["stopped"] == (after == "stop")
    assert run.warnings == {}
    assert run.events_files[0].stat().st_size <= 2 * os.sysconf("SC_PAGESIZE"), "warmup took space"


@pytest.mark.parametrize("window", [(), ("--window", "1h")])
def test_window_timeout_counts_from_the_launch(warpline, window):
    options = ["--warmup", "50ms", "--window-timeout", "120ms", *window]
    manifest = record(warpline, "sleep", "1000", options=options).manifest
    assert manifest["window_end_ns"] - manifest["launch_ns"] == 120_000_000
    assert manifest["exit_status"] == 128 + signal.SIGTERM


def test_command_that_ends_during_the_warmup(warpline):
    write(warpline, "a.py", "pass  # region\n")
    run = record(warpline, PYTHON, "a.py", options=["--warmup", "1h"])
    assert run.counts == {}
    assert "ended during the warmup" in run.stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_signal_stops_the_command_and_keeps_the_recording(warpline, name):
    write(warpline, "a.py", WAITING)
    with running(warpline, PYTHON, "a.py") as (process, pid):
        process.send_signal(signal.Signals[name])
        assert process.wait(60) == 0
        assert not is_running(pid)
    run = Recording(warpline, warpline.folder / "out")
    assert (run.by_region("unfinished"), run.warnings) == ({"wait:3-3": 1}, {})


@pytest.mark.parametrize(
    "script",
    [
        pytest.param("(sleep 1000 & echo $!); exec sleep 1000", id="orphan"),
        pytest.param("env -i /bin/sh -c 'echo $$; exec /bin/sleep 1000' & wait", id="no variables"),
        pytest.param("trap '' TERM; echo $$; exec sleep 1000", id="ignores SIGTERM"),
    ],
)
def test_stopping_leaves_no_process_behind(warpline, script):
    with running(warpline, "sh", "-c", script) as (process, pid):
        process.terminate()
        assert process.wait(60) == 0
        assert not is_running(pid)


def test_killed_command_loses_nothing(warpline):
    write(warpline, "a.py", WAITING)
    with running(warpline, PYTHON, "a.py") as (process, pid):
        os.kill(pid, signal.SIGKILL)
        assert process.wait(60) == 128 + signal.SIGKILL
    assert Recording(warpline, warpline.folder / "out").by_region("unfinished") == {"wait:3-3": 1}


def test_recording_opens_after_warpline_itself_is_killed(warpline):
    write(warpline, "a.py", WAITING)
    with running(warpline, PYTHON, "a.py") as (process, _):
        process.kill()
    run = Recording(warpline, warpline.folder / "out")
    assert run.counts == {"wait:3-3": 1}
    assert "interrupted" in run.warnings


def test_first_ctrl_c_is_the_commands_and_the_second_stops_it(warpline):
    script = """
        import os, signal, time
        signal.signal(signal.SIGINT, lambda *_: os.write(1, b"saving"))
        os.write(1, b"ready")
        while True:
            time.sleep(0.01)
    """
    write(warpline, "a.py", script)
    pid, terminal = pty.fork()
    if pid == 0:
        heed_signals()
        os.chdir(warpline.folder)
        os.execv(warpline.program, ["warpline", "trace", "-o", "out", PYTHON, "a.py"])

    def read_until(word):
        text = b""
        while word not in text:
            assert select.select([terminal], [], [], 60)[0], text
            text += os.read(terminal, 1000)

    try:
        read_until(b"ready")
        os.write(terminal, b"\x03")
        read_until(b"saving")
        time.sleep(0.2)
        second_press = time.monotonic_ns()
        os.write(terminal, b"\x03")
        read_until(b"Recorded 0 slices")
        assert os.waitpid(pid, 0)[1] == 0
    finally:
        os.close(terminal)
    assert Recording(warpline, warpline.folder / "out").manifest["window_end_ns"] > second_press
