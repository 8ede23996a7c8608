"""The collector library, through which regions share NVTX's and CUPTI's clock and files."""

from __future__ import annotations

import ctypes


class Collector:
    def __init__(self, path: str) -> None:
        # PyDLL keeps the GIL, so a region is no place where threads newly switch.
        self._library = ctypes.PyDLL(path)
        enter = self._library.wpl_collector_enter_region
        enter.restype = ctypes.c_uint64
        leave = self._library.wpl_collector_leave_region
        leave.argtypes = [ctypes.c_uint64]
        leave.restype = None

        class Visit:
            """One pass through a region."""

            __slots__ = ("_id", "_region")

            def __init__(self, region: int) -> None:
                self._region = region

            def __enter__(self) -> None:
                self._id = enter(self._region)

            def __exit__(self, kind: object, error: object, traceback: object) -> None:
                leave(self._id)

        self.visit: type = Visit

    def start(self) -> bool:
        return bool(self._library.wpl_collector_start())

    def refuse(self, region: int, reason: str) -> None:
        self._library.wpl_collector_refuse_region(region, reason.encode(errors="replace"))
