"""gettext, from the sources to the installed program."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.build import BUILD, FIXTURES, ROOT, Build
from support.install import install, meson
from support.warpline import Warpline

TRANSLATABLE = (".c", ".h", ".ui", ".gschema.xml", ".desktop.in", ".metainfo.xml.in")


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def test_potfiles_lists_every_file_with_a_message():
    candidates = [
        path.relative_to(ROOT)
        for folder in ("src", "data")
        for path in (ROOT / folder).rglob("*")
        if path.name.endswith(TRANSLATABLE) and "examples" not in path.relative_to(ROOT).parts
    ]
    keywords = ["-k_", "-kN_", "-kC_:1c,2", "-kNC_:1c,2", "-kg_dngettext:2,3"]
    template = output_of("xgettext", "--from-code=UTF-8", "-o-", *keywords, *candidates, cwd=ROOT)
    with_messages = set(re.findall(r"(\S+):\d+", "\n".join(re.findall("(?m)^#: .*", template))))
    listed = set(re.findall(r"(?m)^[^#\s].*", (ROOT / "po" / "POTFILES").read_text()))

    assert "src/cli/main.c" in with_messages
    assert with_messages - listed == set(), "run po/update-potfiles"
    assert {name for name in listed if not (ROOT / name).exists()} == set()


def install_pseudo_translation(folder, destination):
    """Does what a translator does, in a copy of the source; each “e” becomes “ë”."""
    source = folder / "source"
    shutil.copytree(
        ROOT, source, ignore=lambda at, names: ["build", ".git", ".cache"] * (at == str(ROOT))
    )
    output_of(source / "po" / "update-potfiles")
    (source / "po" / "LINGUAS").write_text("eo\n")
    translation = source / "po" / "eo.po"
    translation.touch()
    places = [f"-D{name}={BUILD.get_option(name)}" for name in ("prefix", "localedir")]
    build = Build(folder / "build")
    meson("setup", build.folder, source, "-Dapp=disabled", "-Dtests=false", *places)

    meson("compile", "-C", build.folder, "warpline-pot")
    english = output_of("msginit", "--no-translator", "-len", "-o-", cwd=source / "po")
    translation.write_text(output_of("msgfilter", "--keep-header", "sed", "s/e/ë/g", input=english))
    meson("compile", "-C", build.folder, "warpline-gmo")
    install(build, destination, "--tags", "i18n")


def test_installed_program_speaks_a_translation(tmp_path):
    # glibc translates nothing in a locale named C, so its data is borrowed under another name.
    plain_locale = Path("/usr/lib/locale/C.utf8")
    if not plain_locale.is_dir():
        pytest.skip(f"there is no {plain_locale} to make a locale from")
    shutil.copytree(plain_locale, tmp_path / "locales" / "eo.UTF-8")
    esperanto = {"LOCPATH": tmp_path / "locales", "LC_ALL": "eo.UTF-8"}

    prefix = install(BUILD, tmp_path / "staging")
    install_pseudo_translation(tmp_path, tmp_path / "staging")
    warpline = Warpline(prefix.rename(tmp_path / "moved") / "bin" / "warpline", tmp_path)
    trace = FIXTURES / "training-step.json"

    assert "Namë onë tracë" in warpline.run("summary", status=2, env=esperanto).stderr
    assert "Print thë vërsion" in warpline.run("--help", env=esperanto).stdout
    assert "## Top kërnëls\n\n| Kërnël " in warpline.run("summary", trace, env=esperanto).stdout
    assert warpline.summary(trace, env=esperanto) == warpline.summary(trace)
    assert "Name one trace" in warpline.run("summary", status=2).stderr
