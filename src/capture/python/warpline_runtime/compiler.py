"""Compiles the files that have regions. Their bytecode caches are neither read nor written."""

from __future__ import annotations

import _ast as ast
import os

from . import rewrite
from .collector import Collector
from .plan import PlannedFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


class Compiler:
    def __init__(self, plan: dict[str, PlannedFile], collector: Collector) -> None:
        self._plan = plan
        self._collector = collector
        self._sizes = {planned.stamp[0] for planned in plan.values()}
        self._names = {os.path.basename(path) for path in plan}

    def compile(self, path: str) -> CodeType | None:
        """The code of `path` with its regions, or None if it is to be loaded as usual."""
        try:
            status = os.stat(path)
            # Resolving the links of every import's path would be slow.
            if status.st_size not in self._sizes and os.path.basename(path) not in self._names:
                return None
            planned = self._plan.get(os.path.realpath(path))
            if planned is None:
                return None
            with open(path, "rb") as file:
                source = file.read()
        except (OSError, ValueError):
            return None

        if (status.st_size, status.st_mtime_ns) != planned.stamp:
            self._refuse_all(planned, "its file changed after recording began")
            return None
        try:
            return self._compile_with_regions(source, path, planned)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            # If the fault is the file's own, Python now reports it in its usual way.
            self._refuse_all(planned, f"its file does not compile ({error})")
            return None

    def _compile_with_regions(self, source: bytes, path: str, planned: PlannedFile) -> CodeType:
        tree = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        assert isinstance(tree, ast.Module)
        for region in sorted(planned.regions, key=lambda region: (region.first, -region.last)):
            if not rewrite.wrap(tree, region):
                self._collector.refuse(
                    region.index, "it crosses another region, or is not whole statements"
                )
        return compile(tree, path, "exec", dont_inherit=True)

    def _refuse_all(self, planned: PlannedFile, reason: str) -> None:
        for region in planned.regions:
            self._collector.refuse(region.index, reason)
