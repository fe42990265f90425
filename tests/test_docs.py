"""Every code block in the README and the docs runs, and what it shows is what it prints."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

import exactbeta as eb
from exactbeta.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pages_with("python")
def test_python_blocks(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        if ">>>" in block:
            examples = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples, clear_globs=False).failed
            names = examples.globs
        else:
            exec(block, names)
    for name, test in names.items():
        if name.startswith("test_"):
            test()
    pyplot.close("all")


@pages_with("console")
def test_console_blocks(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ exactbeta(.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            status = main(shlex.split(command))
            printed = "".join(capsys.readouterr())
            assert printed.strip() == shown.strip() if shown.strip() else not status


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+|[\w./]+/)[)#]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_api_page_is_current_and_complete():
    generator = runpy.run_path(str(ROOT / "docs" / "make_api.py"))
    assert (ROOT / "docs" / "api.md").read_text(encoding="utf-8") == generator["page"]()
    assert set(eb.__all__) - {name for names in generator["SECTIONS"].values() for name in names} == {"theta"}
