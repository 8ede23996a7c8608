"""Puts the compiler in each of the ways by which Python turns a file into code."""

from __future__ import annotations

import builtins
import sys
from importlib.machinery import SourceFileLoader

from . import main_script, rewrite
from .collector import Collector
from .compiler import Compiler
from .plan import PlannedFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def install(plan: dict[str, PlannedFile], collector: Collector) -> None:
    compiler = Compiler(plan, collector)
    setattr(builtins, rewrite.VISIT, collector.visit)
    vars(builtins)["__warpline_keeper__"] = _BuiltinKeeper(rewrite.VISIT)
    _hook_imports(compiler)
    main_script.hook(compiler)
    sys.meta_path.insert(0, _RunpyWatcher(compiler))


class _BuiltinKeeper:
    """Keeps a builtin for the `__del__` methods that run at shutdown.

    Python resets the builtins before it runs them. That frees this object, which puts it back.
    """

    def __init__(self, name: str) -> None:
        self._builtins = vars(builtins)
        self._kept = {name: self._builtins[name]}

    def __del__(self) -> None:
        self._builtins.update(self._kept)


def _hook_imports(compiler: Compiler) -> None:
    """Cover imports, `python -m` and spec_from_file_location, whichever finder is used."""
    usual = SourceFileLoader.get_code

    class GetCode:
        """Hands out Python's own method for other files, which adds no frame to tracebacks."""

        def __get__(self, loader: SourceFileLoader | None, owner: type | None = None) -> Any:
            path = getattr(loader, "path", None)
            code = compiler.compile(path) if isinstance(path, str) else None
            return usual.__get__(loader, owner) if code is None else lambda name=None: code

    setattr(SourceFileLoader, "get_code", GetCode())  # noqa: B010


class _RunpyWatcher:
    """Covers runpy.run_path, by which multiprocessing's spawned children load the main script."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "runpy":
            return None
        others = [finder for finder in sys.meta_path if finder is not self]
        specs = (finder.find_spec(name, path) for finder in others if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is not None:
            self._loader, spec.loader = spec.loader, self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, runpy: Any) -> None:
        loader: Any = self._loader
        runpy.__spec__.loader = runpy.__loader__ = loader
        loader.exec_module(runpy)
        usual = getattr(runpy, "_get_code_from_file", None)
        if usual is None:
            return

        def get_code_from_file(*arguments: Any) -> CodeType | tuple[CodeType, str]:
            # Older versions take the module's name first, and return the path as well.
            found = usual(*arguments)
            path = str(arguments[-1])
            code = self._compiler.compile(path)
            if code is None:
                return found  # type: ignore[no-any-return]
            return (code, found[1]) if isinstance(found, tuple) else code

        runpy._get_code_from_file = get_code_from_file
