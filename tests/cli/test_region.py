"""`warpline region`, and the config that it shares with ncprof."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.build import FIXTURES
from support.capture import CONFIG, write

SOURCE = '''\
"""A module."""
from __future__ import annotations

@decorated
def step(batch):
    """A docstring."""
    out = model(
        batch,  # (
    )
    if out:
        first()
    else:
        second()
        third()
    text = """
def not_code():
"""
    return out

class Model:
    async def forward(self):
        for item in self:
            await item
        done()

def short(): return 1
'''


@pytest.fixture(autouse=True)
def source(warpline):
    return write(warpline, "train.py", SOURCE)


@pytest.fixture
def config(warpline):
    path = warpline.folder / CONFIG
    path.parent.mkdir(parents=True)
    return path


def listed(warpline, *options):
    return json.loads(warpline.run("region", "list", "--json", *options).stdout)


def lines(warpline, *options):
    return [(region["first"], region["last"]) for region in listed(warpline, *options)]


def test_add_writes_the_format_of_ncprof(warpline, source):
    assert warpline.run("region", "add", "train.py:13-14").stdout == "train.py:13-14  step\n"

    target = json.loads((warpline.folder / CONFIG).read_text())["targets"]["train"]
    assert target["filePath"] == str(source)
    assert target["func_line_range_wrappings"] == [
        {
            "id": listed(warpline)[0]["id"],
            "function": "step",
            "start_line": 13,
            "end_line": 14,
            "start_line_content": "        second()",
            "end_line_content": "        third()",
            "context_class": "ncompass.trace.profile.torch.TorchRecordContext",
            "context_values": [
                {"name": "name", "value": "user_annotated: step:13-14", "type": "literal"}
            ],
        }
    ]


@pytest.mark.parametrize(
    ("selected", "region"),
    [
        pytest.param("8", "7-9  step", id="inside a call"),
        pytest.param("16", "15-17  step", id="inside a string"),
        pytest.param("5", "7-18  step", id="def"),
        pytest.param("4-18", "7-18  step", id="decorated function"),
        pytest.param("10", "10-14  step", id="header"),
        pytest.param("12", "13-14  step", id="else"),
        pytest.param("11-13", "10-14  step", id="across branches"),
        pytest.param("23", "23-23  forward", id="body of a loop"),
        pytest.param("23-24", "22-24  forward", id="out of a loop"),
        pytest.param("1-21", "4-24  <module>", id="docstring and future"),
    ],
)
def test_selection_snaps_to_statements(warpline, selected, region):
    assert warpline.run("region", "add", f"train.py:{selected}").stdout == f"train.py:{region}\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("add train.py:3", 1, "no code that runs"),
        ("add train.py:6", 1, "no code that runs"),
        ("add train.py:26", 1, "on a line of its own"),
        ("add train.py:20-99", 1, "only 26 lines"),
        ("add train.py:7-14 train.py:10-18", 1, "may nest, but not cross"),
        ("add train.py:7 missing.py:1", 1, "No such file"),
        ("add kernel.cu:1", 1, "NVTX range"),
        ("add train.py:7 --workspace nowhere", 1, "not a folder"),
        ("remove train.py:7", 1, "no region at train.py:7"),
        ("add train.py", 2, "FILE:FIRST-LAST"),
        ("add train.py:9-7", 2, "FILE:FIRST-LAST"),
        ("add train.py:0", 2, "counted from 1"),
        ("add train.py:7 --profile ../up", 2, "cannot name a profile"),
        ("add", 2, "which lines"),
        ("rename", 2, "add, remove, list or clear"),
    ],
)
def test_refusal_says_why_and_saves_nothing(warpline, words, status, message):
    write(warpline, "kernel.cu", "int x;\n")
    assert message in warpline.run("region", *words.split(), status=status).stderr
    assert not (warpline.folder / ".cache").exists()


def test_remove_takes_the_innermost_and_clear_takes_all(warpline):
    warpline.run("region", "add", "train.py:7-18", "train.py:11", "train.py:11", "train.py:23")
    assert lines(warpline) == [(7, 18), (11, 11), (23, 23)]
    warpline.run("region", "remove", "train.py:11")
    assert warpline.run("region", "list").stdout == "train.py:7-18  step\ntrain.py:23-23  forward\n"
    warpline.run("region", "clear")
    assert listed(warpline) == []
    assert json.loads((warpline.folder / CONFIG).read_text())["targets"] == {}


def test_profiles_and_types_are_kept_apart(warpline):
    options = ("--workspace", warpline.folder, "--profile", "mine", "--type", "NVTX")
    warpline.run("region", "add", "train.py:11", *options, cwd=warpline.folder.parent)
    assert (lines(warpline), lines(warpline, *options)) == ([], [(11, 11)])
    path = warpline.folder / ".cache/ncompass/profiles/mine/NVTX/current/config.json"
    assert "nvtx.NvtxContext" in path.read_text()


def test_simultaneous_edits_are_all_kept(warpline):
    numbers = [11, 13, 14, 18, 23, 24]
    with ThreadPoolExecutor(len(numbers)) as pool:
        list(pool.map(lambda line: warpline.run("region", "add", f"train.py:{line}"), numbers))
    assert lines(warpline) == [(line, line) for line in numbers]


def test_region_follows_edits_and_is_lost_with_its_lines(warpline, source):
    warpline.run("region", "add", "train.py:13-14")
    (before,) = listed(warpline)

    source.write_text("\n\n" + SOURCE.replace("second()\n", "second()\n        more()\n"))
    (after,) = listed(warpline)
    assert (after["id"], after["first"], after["last"]) == (before["id"], 15, 17)

    source.write_text(SOURCE.replace("second", "other"))
    assert "lost" in warpline.run("region", "list").stdout


def test_copied_workspace_uses_its_own_files(warpline, tmp_path_factory):
    warpline.run("region", "add", "train.py:11")
    copy = shutil.copytree(warpline.folder, tmp_path_factory.mktemp("copy") / "workspace")
    assert listed(warpline, "--workspace", copy)[0]["file"] == str(copy / "train.py")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_config_saved_on_windows(warpline, config, encoding, line_end):
    warpline.run("region", "add", "train.py:11")
    config.write_bytes(config.read_text().replace("\n", line_end).encode(encoding))
    warpline.run("region", "add", "train.py:23")
    assert lines(warpline) == [(11, 11), (23, 23)]


def test_unknown_keys_are_kept(warpline, config):
    entry = {"function": "step", "start_line": 11, "end_line": 11, "reasoning": "é\t😀"}
    target = {"class_replacements": {"Old": "pkg.New"}, "func_line_range_wrappings": [entry]}
    others = {"full_trace_mode": False, "mine": [0.1, -3, 1e-05, None, {"a": []}]}
    config.write_text(json.dumps({"targets": {"train": target}, **others}))

    warpline.run("region", "add", "train.py:23")
    saved = json.loads(config.read_text())
    assert saved.items() >= others.items()
    assert saved["targets"]["train"]["func_line_range_wrappings"][0].items() >= entry.items()

    warpline.run("region", "clear")
    saved = json.loads(config.read_text())
    assert saved["targets"]["train"]["class_replacements"] == {"Old": "pkg.New"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "does not hold a JSON object"),
        ('{\n"targets": {', "line 2"),
        ('{"targets": []}', "must be an object"),
        ('{"targets": {"train": {"func_line_range_wrappings": [{}]}}}', "start_line"),
        ('{"warpline_version": 2}', "newer Warpline"),
        ('{\n/* a comment */ "targets": {}}', "line 2"),
        ('{"targets": {}}\n{"targets": {}}', "line 2"),
        ('{"targets": {"a": {}},\n"targets": {}}', "line 1"),
        ('{\n"path": "C:\\work\\x.py"}', "line 2"),
        ('{\n"seed": 18446744073709551615}', "line 2"),
    ],
)
def test_broken_config_is_reported_and_left_alone(warpline, config, text, message):
    config.write_text(text)
    for words in (["add", "train.py:11"], ["clear"]):
        stderr = warpline.run("region", *words, status=1).stderr
        assert "config.json" in stderr and message in stderr
    assert config.read_text() == text


@pytest.mark.parametrize("value", [1e-08, 1e20, "a\0b", "\x1f"])
def test_value_is_kept_or_the_edit_is_refused(warpline, config, value):
    """Which of the two depends on the version of json-glib."""
    config.write_text(json.dumps({"mine": value}))
    result = warpline.run("region", "add", "train.py:11", status=None)
    assert json.loads(config.read_text())["mine"] == value
    assert lines(warpline) == ([(11, 11)] if result.returncode == 0 else [])


def test_config_of_version_1_stays_readable(warpline, config):
    shutil.copy(FIXTURES / "config-v1.json", config)
    assert [(r["id"], r["name"], r["lost"]) for r in listed(warpline)] == [
        ("0123456789ab", "user_annotated: step:7-9", False),
        ("ba9876543210", "user_annotated: forward:22-23", False),
    ]
    warpline.run("region", "add", "train.py:7-9")
    moved = config.read_text().replace(str(warpline.folder), "/workspace")
    assert json.loads(moved) == json.loads((FIXTURES / "config-v1.json").read_text())


def test_config_of_ncprof_from_another_machine(warpline, config, source):
    shutil.copy(FIXTURES / "config-ncprof.json", config)
    (region,) = listed(warpline)
    assert (region["file"], region["name"]) == (str(source), "user_annotated: forward:22-24")
    warpline.run("region", "add", "train.py:11")
    assert listed(warpline)[1]["id"] == region["id"]
