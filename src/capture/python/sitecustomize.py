# Python runs this at start-up, because the engine puts its folder first on PYTHONPATH.
# Any interpreter in the process tree gets here, so it keeps to syntax that all of them know.

import os
import sys

_modules_before = set(sys.modules)
_folder = os.path.dirname(os.path.abspath(__file__))
_ours = sys.modules["sitecustomize"]

try:
    if tuple(sys.version_info) >= (3, 9):
        import warpline_runtime

        warpline_runtime.start()
finally:
    # The script's folder is not on sys.path yet. Whatever was imported above must be forgotten, or
    # it would hide a module of the program's with the same name.
    for _name in set(sys.modules) - _modules_before:
        del sys.modules[_name]
    sys.path[:] = [_entry for _entry in sys.path if os.path.abspath(_entry) != _folder]

# Hand over to the sitecustomize that this one hides.
del sys.modules["sitecustomize"]
try:
    __import__("sitecustomize")
except ImportError as _error:
    if getattr(_error, "name", "sitecustomize") != "sitecustomize":
        raise
    sys.modules["sitecustomize"] = _ours
