"""Where the source, the build under test and the test data are."""

import json
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared"


class Build:
    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "src" / "cli" / "warpline"

    def get_option(self, name):
        options = json.loads((self.folder / "meson-info" / "intro-buildoptions.json").read_text())
        return next(option["value"] for option in options if option["name"] == name)

    def defines(self, name):
        return f"#define {name} 1" in (self.folder / "config.h").read_text()

    @property
    def has_cupti(self):
        return self.defines("WPL_HAVE_CUPTI")

    @property
    def has_nvtx(self):
        return self.defines("WPL_HAVE_NVTX")

    @property
    def is_sanitized(self):
        return self.get_option("b_sanitize") not in ("none", [])


BUILD = Build(ROOT / os.environ.get("WARPLINE_BUILD_DIR", "build/dev"))
