"""Marks regions and makes recordings, as a user does."""

import json
import subprocess
import sys
import textwrap
from collections import Counter
from functools import cached_property
from types import SimpleNamespace

import pytest

from support.build import BUILD

PYTHON = sys.executable
CONFIG = ".cache/ncompass/profiles/.default/.default/current/config.json"

needs_nvtx = pytest.mark.skipif(not BUILD.has_nvtx, reason="this build lacks the NVTX headers")
needs_doubles = pytest.mark.skipif(
    not (BUILD.has_cupti and BUILD.has_nvtx), reason="this build lacks the CUPTI or NVTX headers"
)


def write(warpline, name, text):
    """Writes a file into the workspace. Each line that ends in `# region` becomes a region."""
    text = textwrap.dedent(text).lstrip("\n")
    path = warpline.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    lines = enumerate(text.splitlines(), 1)
    places = [f"{name}:{number}" for number, line in lines if line.endswith("# region")]
    if places:
        warpline.run("region", "add", *places)
    return path


def record(warpline, *command, options=(), **run_options):
    path = warpline.folder / f"recording-{len(list(warpline.folder.glob('recording-*')))}"
    result = warpline.run("trace", "-o", path, *options, "--", *command, **run_options)
    return Recording(warpline, path, result)


def with_time_to_start(attempt):
    """Calls `attempt(seconds)` with more and more time, until it returns something.

    A window counts from the launch, and a loaded machine may take any time to start a program.
    `attempt` returns None if the program itself says that it was not ready in time.
    """
    for seconds in (0.3, 1.2, 5, 20):
        if (result := attempt(seconds)) is not None:
            return result
    pytest.fail("the program never started in time")


class Recording:
    def __init__(self, warpline, path, result=None):
        self.warpline = warpline
        self.path = path
        self.stdout = result and result.stdout
        self.stderr = result and result.stderr

    @property
    def manifest(self):
        return json.loads((self.path / "manifest.json").read_text())

    @property
    def events_files(self):
        return sorted(self.path.glob("*.events"))

    def with_manifest(self, **changes):
        """The same recording, read again after changing its manifest."""
        (self.path / "manifest.json").write_text(json.dumps({**self.manifest, **changes}))
        return Recording(self.warpline, self.path)

    @cached_property
    def summary(self):
        return self.warpline.summary(self.path)

    @cached_property
    def slices(self):
        """By starting time. dump-trace.c names the fields."""
        program = BUILD.folder / "tests" / "capture" / "dump-trace"
        lines = subprocess.check_output([program, self.path]).splitlines()
        found = [SimpleNamespace(**json.loads(line)) for line in lines]
        return sorted(found, key=lambda one: one.start)

    def named(self, name):
        return [one for one in self.slices if one.name == name]

    @property
    def counts(self):
        """How often each region and range ran. Regions lose their `user_annotated: `."""
        return self.by_region("count")

    def by_region(self, key):
        sums = Counter()
        for region in self.summary["regions"]:
            sums[region["name"].removeprefix("user_annotated: ")] += region[key]
        return dict(sums)

    @property
    def notes(self):
        return {note["id"]: note["message"] for note in self.summary["notes"]}

    @property
    def warnings(self):
        return {warning["cause"]: warning["count"] for warning in self.summary["warnings"]}
