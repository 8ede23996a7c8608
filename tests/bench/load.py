"""Measures loading beside simdjson, json-glib and HolisticTraceAnalysis. Run it with ./dev bench.

It prints Markdown. Every program is a fresh process on a file in the page cache, and those that
are compared take turns, so that a busy moment of the machine hits them alike.
"""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import shapes

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHARED = ROOT.parent / "shared"
BUILD = ROOT / os.environ.get("WARPLINE_BUILD_DIR", "build/dev")
BIG_FIGURES = {"slices": 2_906_817, "slice_ns": 183_512_494_806}
HTA_LOAD = """
import sys
from hta.common.trace import Trace
trace = Trace(trace_files={0: sys.argv[1]}, trace_dir="/")
trace.load_traces(use_multiprocessing=False)
print(len(trace.get_trace(0)))
"""


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str

    def __str__(self):
        return f"{self.seconds:#.3g} s, {self.peak_bytes / 1e6:,.0f} MB"


def run(command):
    """None if the program fails. GNU time reads the peak, since a fork would inherit ours."""
    start = time.perf_counter()
    result = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        print(f"{command[0]} failed: {result.stderr[-300:]}", file=sys.stderr)
        return None
    return Run(seconds, 1024 * int(result.stderr.split()[-1]), result.stdout)


def compare(commands, rounds):
    """The median time and the highest peak of each command."""
    runs = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(run(command))
    return {
        name: Run(
            statistics.median(one.seconds for one in its),
            max(one.peak_bytes for one in its),
            its[0].output,
        )
        if all(its)
        else None
        for name, its in runs.items()
    }


def print_table(title, heads, rows):
    print(f"\n## {title}\n")
    for row in (heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(str(cell or "fails") for cell in row) + " |", flush=True)


class Bench:
    def __init__(self, folder, rounds):
        self.folder, self.rounds, self.missed = folder, rounds, []
        folder.mkdir(parents=True, exist_ok=True)

    def ensure(self, name, write):
        """Makes a file unless an earlier run has, and reads it into the page cache."""
        path, partial = self.folder / name, self.folder / f"partial-{name}"
        if not path.exists():
            print(f"Making {path}", file=sys.stderr)
            write(partial)
            partial.rename(path)
            os.sync()
        subprocess.run(["cat", path], stdout=subprocess.DEVNULL, check=True)
        return path

    def repeated(self, megabytes):
        command = [SHARED / "tools/make-big-trace", SHARED / "data/traces/v100-ns.json.gz"]
        return self.ensure(
            f"repeated-{megabytes}.json",
            lambda path: subprocess.run([*command, str(megabytes), path], check=True, stdout=2),
        )

    def recoded(self, source, name, open_source, open_target):
        def write(path):
            with open_source(source, "rb") as read, open_target(path, "wb") as out:
                shutil.copyfileobj(read, out)

        return self.ensure(name, write)

    def gzipped(self, path):
        return self.recoded(path, f"{path.name}.gz", open, lambda *how: gzip.open(*how, 6))

    def shaped(self, shape, megabytes):
        if shape == "repeated":
            return self.repeated(megabytes)
        name = f"{shape}-{megabytes}.json"
        return self.ensure(name, lambda path: shapes.write(shape, megabytes, path))

    def warpline(self, path):
        return [BUILD / "src/cli/warpline", "summary", "--json", path]

    def simdjson(self, path):
        compile_ = [
            "c++",
            "-O3",
            "-DNDEBUG",
            "-std=c++17",
            HERE / "bench-simdjson.cpp",
            "-lsimdjson",
        ]
        peer = self.ensure(
            "simdjson", lambda out: subprocess.run([*compile_, "-o", out], check=True)
        )
        return [peer, path]

    def json_glib(self, path):
        return [BUILD / "tests/bench/bench-json-glib", path]

    def hta(self, path):
        return [ROOT / ".cache/venv/bin/python", "-c", HTA_LOAD, path]

    def judge(self, what, ratio, most=None, least=None):
        is_met = ratio <= most if most else ratio >= least
        if not is_met:
            self.missed.append(what)
        target = f"at most {most}" if most else f"at least {least}"
        return what, f"{ratio:#.3g}", target, "met" if is_met else "**missed**"

    def peers(self):
        big, small = self.repeated(1000), self.repeated(100)
        packed = self.gzipped(big)
        on_big = compare(
            {
                "plain": self.warpline(big),
                "gzip": self.warpline(packed),
                "peer": self.simdjson(big),
            },
            self.rounds,
        )
        peers = {"simdjson": self.simdjson, "json-glib": self.json_glib, "HTA": self.hta}
        on_small = compare(
            {"Warpline": self.warpline(small), **{name: of(small) for name, of in peers.items()}},
            min(self.rounds, 5),
        )
        plain, gzipped, peer = on_big.values()
        for result in (plain, gzipped):
            figures = json.loads(result.output)
            assert {key: figures[key] for key in BIG_FIGURES} == BIG_FIGURES

        rows = [("1 GB", plain, peer, "–", "–"), ("1 GB, gzipped", gzipped, "–", "–", "–")]
        print_table("Peers", ["Trace", *on_small], [*rows, ("100 MB", *on_small.values())])
        memory = max(plain.peak_bytes, gzipped.peak_bytes) / big.stat().st_size
        lead = on_small["json-glib"].seconds / on_small["Warpline"].seconds
        ratios = [
            self.judge("Time against simdjson's, 1 GB", plain.seconds / peer.seconds, most=0.2),
            self.judge("json-glib's time against Warpline's, 100 MB", lead, least=40),
            self.judge("Gzipped against plain", gzipped.seconds / plain.seconds, most=1.3),
            self.judge("Peak memory against the JSON's size", memory, most=0.35),
        ]
        print_table("Ratios", ["Ratio", "Measured", "Target", "Result"], ratios)

    def real(self):
        rows = []
        for packed in sorted((SHARED / "data/traces").glob("*.json.gz")):
            path = self.recoded(packed, packed.stem, gzip.open, open)
            quick = [self.warpline(path), self.warpline(packed), self.simdjson(path)]
            results = [*compare(dict(enumerate(quick)), self.rounds).values()]
            results += [run(self.json_glib(path)), run(self.hta(path))]
            times = [result and f"{result.seconds * 1000:,.0f}" for result in results]
            rows.append((path.stem, f"{path.stat().st_size / 1e6:.2f}", *times))
        heads = ["Trace", "MB", "Warpline", "Warpline, gzipped", "simdjson", "json-glib", "HTA"]
        print_table("Real traces, in milliseconds", heads, rows)

    def grow(self, shape, megabytes):
        paths = [self.shaped(shape, size) for size in (megabytes, 10 * megabytes)]
        small, large = compare({path: self.warpline(path) for path in paths}, self.rounds).values()
        if shape != "repeated":
            slices = json.loads(large.output)["slices"]
            assert slices == 10 * megabytes * shapes.EVENTS_PER_MEGABYTE
        time_ = self.judge(f"{shape}: time", large.seconds / small.seconds, most=11)
        memory = self.judge(f"{shape}: memory", large.peak_bytes / small.peak_bytes, most=11)
        size = paths[1].stat().st_size / paths[0].stat().st_size
        return (
            shape,
            small,
            large,
            f"{size:.1f}",
            f"{time_[1]}, {time_[3]}",
            f"{memory[1]}, {memory[3]}",
        )

    def print_growth(self, names, megabytes):
        heads = [
            "Shape",
            f"{megabytes:,} MB",
            f"{10 * megabytes:,} MB",
            "Size ×",
            "Time ×",
            "Memory ×",
        ]
        rows = [self.grow(shape, megabytes) for shape in names]
        print_table("Growth, of at most 11×", heads, rows)

    def growth(self):
        self.print_growth(["repeated", *shapes.SHAPES], 100)

    def huge(self):
        self.print_growth(["repeated"], 1000)

    def cancel(self):
        paths = [self.gzipped(self.repeated(1000))]
        paths += [self.shaped(shape, 1000) for shape in ("repeated", *shapes.SHAPES)]
        program = BUILD / "tests/bench/bench-cancel"
        rows = [
            self.judge(path.name, float(run([program, path]).output), most=0.2) for path in paths
        ]
        print_table("Cancelling", ["Trace", "Longest wait in seconds", "Target", "Result"], rows)


def main():
    usual = ["peers", "real", "growth", "cancel"]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(usual)}; or huge, for 10 GB")
    parser.add_argument("--rounds", type=int, default=9, help="runs of each program (default: 9)")
    parser.add_argument(
        "--folder", type=Path, default=BUILD / "traces", help="for about 7 GB of traces; kept"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - {*usual, "huge"}:
        parser.error(f"there is no part {unknown.pop()}")
    if not (SHARED / "data/traces").is_dir():
        parser.error("the benchmark needs the public traces in ../shared")

    bench = Bench(options.folder.resolve(), options.rounds)
    for part in options.parts or usual:
        getattr(bench, part)()
    return f"Missed: {'; '.join(bench.missed)}" if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
