import re
import runpy
from pathlib import Path

import pytest

import kalends.dask

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    assert "kalends" in names


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf8")):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


@pytest.fixture(scope="module")
def write_api():
    return runpy.run_path(str(ROOT / "docs" / "write_api.py"))


def test_the_api_reference_follows_the_docstrings(write_api):
    written = (ROOT / "docs" / "api.md").read_text("utf8")
    assert written == write_api["reference"](), "run docs/write_api.py"


def test_the_api_reference_has_every_public_name_once(write_api):
    public = [name for name in kalends.__all__ if name != "plots"]
    public += [
        f"{module}.{name}"
        for module in ("dask", "plots")
        for name in getattr(kalends, module).__all__
    ]
    assert sorted(" ".join(write_api["TASKS"].values()).split()) == sorted(public)
