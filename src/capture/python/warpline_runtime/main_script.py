"""Regions in the script of `python script.py`, which no import hook sees.

Before Python runs a script, it asks the path hooks whether the path can be imported from, as a zip
file can. If one says so, Python puts it on sys.path and calls runpy._run_module_as_main instead of
reading the script itself. This module says so, and stands in for runpy for that one call.
"""

from __future__ import annotations

import os
import sys
from _collections import defaultdict  # type: ignore[import-not-found]
from _functools import partial  # type: ignore[import-not-found]
from importlib.machinery import SourceFileLoader

from .compiler import Compiler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def hook(compiler: Compiler) -> None:
    script = sys.argv[0] if sys.argv else ""
    if script in ("", "-", "-c", "-m"):
        return

    def claim_script(path: str) -> Any:
        # An import made by a later sitecustomize also asks, but from Python code.
        if sys._getframe().f_back is not None:
            raise ImportError
        sys.path_hooks.remove(claim_script)
        code = compiler.compile(path)
        if code is not None:
            sys.modules["runpy"] = _RunpyStandIn(path, code)  # type: ignore[assignment]
            return object()
        raise ImportError

    # Last, so that taking it out does not disturb the loop over the hooks.
    sys.path_hooks.append(claim_script)


class _RunpyStandIn:
    def __init__(self, path: str, code: CodeType) -> None:
        self._path = path
        self._code = code
        self._real = sys.modules.get("runpy")

    @property
    def _run_module_as_main(self) -> Any:
        if self._real is None:
            del sys.modules["runpy"]
        else:
            sys.modules["runpy"] = self._real

        # Leave things as Python does for a plain script.
        del sys.path[0]
        sys.path_importer_cache[self._path] = None
        if not getattr(sys.flags, "safe_path", False):
            sys.path.insert(0, os.path.dirname(os.path.realpath(self._path)))
        namespace = sys.modules["__main__"].__dict__
        namespace["__loader__"] = SourceFileLoader("__main__", self._path)
        namespace["__file__"] = self._path
        if sys.version_info < (3, 15):
            namespace["__cached__"] = None
        return _frameless_exec(self._code, namespace)

    def __del__(self) -> None:
        # Python lets go of runpy between the script's end and its traceback. For a plain script it
        # flushes there, which keeps the two in order in a log.
        for name in ("stderr", "stdout"):
            try:  # noqa: SIM105  contextlib is not loaded
                getattr(sys, name).flush()
            except Exception:
                pass


def _frameless_exec(code: CodeType, namespace: dict[str, Any]) -> Any:
    """A callable that ignores its arguments and runs `code`.

    It is made of builtins alone, so that the script's frame is the outermost, as it is without
    Warpline, and tracebacks and stack walks show nothing more. format() looks up the missing key,
    which runs the code. Unlike an iterator, it lets every exception through, StopIteration too.
    """
    return partial("{0[script]}".format, defaultdict(partial(exec, code, namespace)))
