"""The fuzz target on its seeds, and on each input that once made it fail."""

import subprocess

from support.build import BUILD, FIXTURES, ROOT


def test_replay():
    inputs = [*(ROOT / "tests/fuzz/inputs").iterdir(), *(FIXTURES / "dialects").iterdir()]
    result = subprocess.run(
        [BUILD.folder / "tests/fuzz/replay-json-reader", *inputs], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.splitlines() == list(map(str, inputs))
