"""The forms in which people save a trace all give the same slices."""

import codecs
import gzip
import json
import os
import subprocess
import threading

import pytest
from support.build import BUILD

EVENTS = [
    {"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "méin"}},
    {"ph": "B", "name": 'a"\\/😀', "pid": 1, "tid": 1, "ts": 1, "args": {"l": [1, {"k": None}]}},
    {"ph": "E", "pid": 1, "tid": 1, "ts": 9.125},
    *(
        {"ph": "X", "cat": "kernel", "name": "核😀" * 99, "pid": 0, "tid": 7, "ts": ts, "dur": 0.5}
        for ts in range(300)  # more text than one buffer of the decoders
    ),
]


def dump(value, **options):
    return json.dumps(value, **{"ensure_ascii": False, **options})


def zstd(data):
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


DOCUMENT = {"schemaVersion": 1, "traceEvents": EVENTS, "traceName": "t"}
TEXT = dump(DOCUMENT, indent=2)
DATA = TEXT.encode()
FORMS = {
    "compact": lambda: dump(DOCUMENT, separators=(",", ":")).encode(),
    "spacious": lambda: dump(DOCUMENT, indent="\t" * 30, separators=(" , ", " :  ")).encode(),
    "escaped": lambda: dump(DOCUMENT, ensure_ascii=True).replace("/", "\\/").encode(),
    "sorted keys": lambda: dump(DOCUMENT, sort_keys=True).encode(),
    "reversed": lambda: dump([dict(reversed(one.items())) for one in reversed(EVENTS)]).encode(),
    "open array": lambda: ("[" + "".join(dump(one) + ",\n" for one in EVENTS)).encode(),
    "lines": lambda: "\r\n".join(dump(one, sort_keys=True) for one in EVENTS).encode(),
    "crlf": lambda: DATA.replace(b"\n", b"\r\n"),
    "bom": lambda: codecs.BOM_UTF8 + DATA,
    "powershell": lambda: ("\ufeff" + TEXT + "\n").replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda: ("\t" + TEXT).encode("utf-16-be"),
    "utf-32": lambda: TEXT.encode("utf-32"),
    "utf-32-be": lambda: TEXT.encode("utf-32-be"),
    "gzip members": lambda: b"".join(map(gzip.compress, (DATA[:1], b"", DATA[1:]))) + bytes(9),
    "zstd frames": lambda: zstd(DATA[:777]) + zstd(DATA[777:]),
    "gzip of utf-16": lambda: gzip.compress(TEXT.encode("utf-16")),
}


def slices(path, **options):
    lines = subprocess.check_output([BUILD.folder / "tests/capture/dump-trace", path], **options)
    return list(map(json.loads, lines.splitlines()))


@pytest.fixture(scope="module")
def expected():
    found = slices("-", input=DATA)
    assert [one["name"] for one in found] == [one["name"] for one in EVENTS[1:] if "name" in one]
    return found


@pytest.mark.parametrize("form", FORMS)
def test_form(warpline, tmp_path, expected, form):
    (tmp_path / "trace").write_bytes(FORMS[form]())
    assert slices(tmp_path / "trace") == expected
    assert warpline.summary("trace")["warnings"] == []


def test_named_pipe(tmp_path, expected):
    def drip():
        with open(tmp_path / "pipe", "wb", buffering=0) as pipe:
            for byte in gzip.compress(DATA):
                pipe.write(bytes([byte]))

    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=drip, daemon=True).start()
    assert slices(tmp_path / "pipe", timeout=120) == expected


def test_half_a_surrogate_pair(warpline, tmp_path):
    text = dump([{**EVENTS[-1], "name": "a\ud83d"}])
    (tmp_path / "trace").write_bytes(text.encode("utf-16-le", "surrogatepass"))
    summary = warpline.summary("trace")
    assert summary["top_kernels"][0]["name"] == "a\ufffd"
    assert [(one["cause"], one["count"], one["offset"]) for one in summary["warnings"]] == [
        ("invalid_utf8", 1, text.index("\ud83d"))
    ]


# Each would take minutes if its repeats were read again from every place where reading resumes.
@pytest.mark.parametrize(
    ("head", "repeat"),
    [
        ("]", 'x"traceEvents"'),
        ("]", '}"name":"'),
        (",", '{"name":"'),
        (",", '{"k":\\"'),
        (',{"args":{"a":[', '"("b",'),
        (',{"name":"a"b"', ',"k":"v"'),
    ],
)
def test_repeated_damage(warpline, tmp_path, head, repeat):
    (tmp_path / "trace").write_text("[" + dump(EVENTS[-1]) + head + repeat * 50_000 + "?")
    summary = warpline.summary("trace")
    assert summary["slices"] == 1
    assert summary["warnings"] != []
