"""Accepting, correcting and rejecting estimates, in a browser."""

import re

import pytest
from pages import MARKUP, cells, settled

import kalends

pytest.importorskip("flask")


def test_decisions_are_kept_as_they_were_shown(page, tables, tmp_path):
    rows, path = tables.invent(), tmp_path / "decisions.csv"
    ids, texts, years = ([row[name] or None for row in rows] for name in ("id", "text", "year"))
    corpus = kalends.Corpus(ids, texts, years, used={"id": "id"})
    model = kalends.Dater().fit(texts[:80], years[:80], ids=ids[:80])

    def visit(view):
        page.goto(f"{workbench.url}#/{view}")
        settled(page)

    def press(name, status):
        page.get_by_role("button", name=name).click()
        page.locator("#decision-status", has_text=status).wait_for()

    with kalends.explore(model, corpus, decisions=path, browser=False) as workbench:
        page.set_viewport_size({"width": 390, "height": 800})
        visit("document?id=0080&struck=0-100")
        shown = re.search(r"interval: (.*?) ·", page.text_content("#verdict"))[1]
        page.fill("#decision-note", MARKUP)
        press(f"Accept {shown}", f"Accepted: {shown}")
        assert [tables.read(path)[0][name] for name in ("value", "note")] == [shown, MARKUP]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

        visit("document?id=0081")
        page.fill("#decision-note", "A draft")
        page.fill("#correction", "soon")
        press("Correct", "Cannot read the date")
        visit("document?id=0082")
        press("Reject", "Rejected")
        press("Withdraw", "Not decided")
        visit("document?id=0081")
        page.fill("#correction", "1204")
        press("Correct", "Corrected: 1204")

        visit("decisions")
        assert cells(page, 4, "#decisions tbody tr") == [MARKUP, "A draft"]
    decided = kalends.apply_decisions(corpus, path)
    assert decided.years[80:82].tolist() == [list(kalends.parse_date(shown)), [1204, 1204]]
    assert decided.dated.sum() == 82
