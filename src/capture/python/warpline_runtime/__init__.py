"""Times regions of unedited Python source, inside the program that Warpline records."""

from __future__ import annotations

import os
import sys


def start() -> None:
    """Make the regions of the recording under way, if there is one, take effect."""
    from .plan import read_plan

    plan = read_plan(os.environ.get("WARPLINE_RECORDING"))
    if not plan:
        return

    try:
        from . import hooks
        from .collector import Collector

        collector = Collector(os.environ["WARPLINE_COLLECTOR"])
    except (ImportError, KeyError, OSError) as error:
        print(f"warpline: regions are not recorded in {sys.executable}: {error}", file=sys.stderr)
        return

    if collector.start():
        hooks.install(plan, collector)
