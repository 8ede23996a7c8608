"""Includes point one way, as docs/architecture.md describes."""

import re
import subprocess

import pytest
from support.build import BUILD, ROOT

SOURCE = ROOT / "src"
MAY_INCLUDE = {
    "model": set(),
    "io": {"model"},
    "analysis": {"model"},
    "capture": {"model", "io", "analysis"},
    "cli": {"model", "io", "analysis", "capture"},
    "widgets": {"model", "analysis"},
    "app": {"model", "io", "analysis", "capture", "widgets"},
}
GRAPHICAL = re.compile(r"gtk|gdk|gsk|graphene|adwaita|cairo|pango")
GLIB = re.compile(r"glib|gio|gobject|gmodule")
INPUT_OR_OUTPUT = re.compile(
    r"""(__)?(
        (f|fd|p)?open(at|dir)? | creat | p?(read|write)v? | f(read|write|gets|puts|putc) | puts
        | putchar | v?[fd]?printf | perror | [fl]?stat | access | mmap | unlink | mkdir | rename
        | socket | fork | system | exec\w+ | std(in|out|err) | g_print(f|err)?
        | g_(f?open|file|dir|mkdir|mapped_file|key_file|io_channel|spawn|subprocess|socket)\w*
        | g_\w*(input|output)_stream_\w+
    )(64)?(_chk|_2)?""",
    re.VERBOSE,
)


def sources(folder):
    return sorted((SOURCE / folder).rglob("*.[ch]"))


def includes(path):
    """Yields the project's headers as paths, and the others as names."""
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.MULTILINE):
        found = [place / name for place in (path.parent, SOURCE) if (place / name).is_file()]
        yield found[0].resolve() if found else name


def system_headers(folder):
    """All that a folder includes from outside the project, directly or not."""
    pending, seen = sources(folder), set()
    while pending:
        if (header := pending.pop()) not in seen:
            seen.add(header)
            pending.extend([] if isinstance(header, str) else includes(header))
    names = {header for header in seen if isinstance(header, str)}
    assert names
    return names


def test_includes_point_one_way():
    def layer(path):
        return path.relative_to(SOURCE).parts[0]

    assert [
        f"{path.relative_to(SOURCE)} includes {header.relative_to(SOURCE)}"
        for path in sources("")
        for header in includes(path)
        if not isinstance(header, str)
        and layer(header) not in {layer(path), *MAY_INCLUDE[layer(path)]}
    ] == []


@pytest.mark.parametrize("layer", ["model", "io", "analysis", "capture", "cli"])
def test_no_gtk(layer):
    assert list(filter(GRAPHICAL.match, system_headers(layer))) == []


def test_collector_has_no_glib():
    assert list(filter(GLIB.search, system_headers("capture/collector"))) == []


def io_calls(layer):
    library = BUILD.folder / "src" / layer / f"libwpl-{layer}.a"
    listing = subprocess.run(["nm", "-u", library], capture_output=True, text=True, check=True)
    return set(filter(INPUT_OR_OUTPUT.fullmatch, listing.stdout.split()))


@pytest.mark.parametrize("layer", ["model", "analysis"])
def test_no_input_or_output(layer):
    assert "g_input_stream_read" in io_calls("io")  # or the search itself is broken
    assert io_calls(layer) == set()
