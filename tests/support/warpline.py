"""Runs the command line as a user does."""

import json
import os
import subprocess


class Warpline:
    def __init__(self, program, folder):
        self.program = program
        self.folder = folder

    def run(self, *words, status=0, env=None, **options):
        """Checks the exit status, unless `status` is None. `env` adds to the environment."""
        options = {"cwd": self.folder, "timeout": 120, "text": True, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(
            [self.program, *map(str, words)],
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            capture_output=True,
            **options,
        )
        assert status in (None, result.returncode), f"status {result.returncode}: {result.stderr}"
        return result

    def summary(self, trace, **options):
        return json.loads(self.run("summary", "--json", trace, **options).stdout)
