"""The regions to record, as the engine hands them over."""

from __future__ import annotations

import os


class Region:
    """Whole statements of one block, from line `first` to line `last`."""

    def __init__(self, index: int, first: int, last: int) -> None:
        self.index = index
        self.first = first
        self.last = last


class PlannedFile:
    """The regions of one file, which hold for as long as its size and time stay the same."""

    def __init__(self, size: int, mtime_ns: int) -> None:
        self.stamp = (size, mtime_ns)
        self.regions: list[Region] = []


def read_plan(recording: str | None) -> dict[str, PlannedFile]:
    """Map real paths to their regions. Each entry is `INDEX FIRST LAST SIZE MTIME PATH` and NUL."""
    if not recording:
        return {}
    try:
        with open(os.path.join(recording, "plan"), "rb") as file:
            entries = file.read().split(b"\0")[:-1]
    except OSError:
        return {}

    plan: dict[str, PlannedFile] = {}
    for entry in entries:
        *numbers, path = entry.split(b" ", 5)
        index, first, last, size, mtime_ns = map(int, numbers)
        planned = plan.setdefault(os.fsdecode(path), PlannedFile(size, mtime_ns))
        planned.regions.append(Region(index, first, last))
    return plan
