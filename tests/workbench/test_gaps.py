"""Trying readings for a gap, in a browser."""

import re

import pytest
from pages import MARKUP, cells, settled

import kalends

pytest.importorskip("flask")


def test_a_reading_moves_the_date_and_the_place(page, tables):
    rows = tables.with_places(tables.invent(n_undated=0, n_words=12))
    texts, ids = [f"{row['text']} [---]" for row in rows], [row["id"] + MARKUP for row in rows]
    years, columns = [row["year"] for row in rows], ("place", "lat", "lon")
    corpus = kalends.Corpus(ids, texts, years, columns={x: [r[x] for r in rows] for x in columns})
    model = kalends.Dater(notation="leiden").fit(texts, years, ids=ids)
    early, late = (texts[years.index(end(years))].split()[:3] for end in (min, max))

    def answers_with(reading):
        page.get_by_label("A reading to try").fill(reading)
        page.get_by_role("button", name="Try this reading").click()
        page.locator("#tried", has_text=reading).locator("[data-kind=place]").wait_for()
        return [x.locator("strong").last.text_content() for x in page.locator(".movement").all()]

    with kalends.explore(model, corpus, browser=False) as workbench:
        page.goto(f"{workbench.url}#/text?text=[{'.' * 18}] {late[0][:3]}[...] {late[1]}")
        settled(page).get_by_role("button", name="Stop editing").click()
        page.locator("mark.gap").last.click()
        page.locator("#readings tbody tr").first.click()
        page.locator("#tried table").wait_for()
        assert cells(page, 1, "#readings tbody tr")[0] == late[0]
        assert "is number 1" in page.text_content("#tried")
        assert cells(page, 1, "#tried tbody tr")[0].endswith(MARKUP)
        assert set(cells(page, 4, "#tried tbody tr")) == {"survive"}
        page.get_by_role("button", name="Put it in the text").click()
        assert f"[{late[0][3:]}]" in settled(page).text_content("#text")

        page.goto(f"{workbench.url}#/text?text=[---] zzz")
        settled(page).get_by_label("The gap to restore").select_option(index=1)
        page.locator("#readings table").wait_for()
        first, last = answers_with(" ".join(early)), answers_with(" ".join(late))
        assert int(first[0]) + 100 < int(last[0])
        assert (first[1], last[1]) == ("Town 0", "Town 3")
        page.get_by_label("A reading to try").fill("a" * 21)
        page.keyboard.press("Enter")
        page.locator("#tried", has_text=re.compile("has 21 letters")).wait_for()
