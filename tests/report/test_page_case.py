"""What a case says about whether its answer can be printed."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from pages import MARKUP, ROWS, cells, click, parallel_ids, saved, settled

import kalends

KINDS = [kalends.Dater, kalends.Attributor, kalends.Locator]
FORGED = " ".join(f"{a}u{b}ius" for a in "bcfgmnps" for b in "bcfgmnps")


def answers(kind, rows):
    years = np.array([row["truth"] for row in rows])
    if kind is kalends.Locator:
        return np.column_stack([40 + years // 50 - 22, np.full(len(years), 10)])
    return years if kind is kalends.Dater else np.where(years < 1200, "Anselm", "Bernard")


def shown(kind, answer):
    """An estimate as the page begins it."""
    if kind is kalends.Locator:
        return f"{answer[0]:.0f}"
    return f"{answer:.0f}" if kind is kalends.Dater else answer


def fit(kind, rows, **options):
    texts, ids = ([row[name] for row in rows] for name in ("text", "id"))
    return kind(**options).fit(texts, answers(kind, rows), ids=ids)


def marked(page, kind, pane="#text"):
    return "".join(page.locator(f"{pane} mark.{kind}").all_text_contents())


@pytest.fixture(scope="module")
def by_year(tables):
    """The earliest first. The latest is a forgery of a text that no other resembles."""
    rows = sorted(tables.invent(n_undated=0), key=lambda row: row["truth"])
    rows[-1] |= {"id": MARKUP, "text": FORGED}
    return rows


@pytest.fixture(scope="module", params=KINDS)
def model(request, by_year):
    return fit(request.param, by_year, notation="leiden")


@pytest.fixture
def report(page, tmp_path):
    def show(model, texts, **options):
        corpus = kalends.Corpus([f"text {n}" for n in range(len(texts))], texts)
        kalends.write_report(path := tmp_path / "report.html", model, corpus, **options)
        page.goto(path.as_uri())
        return settled(page)

    return show


def test_an_answer_that_hangs_on_one_document_says_so(report, model, by_year):
    texts = [FORGED, " ".join(row["text"] for row in by_year[10:13])]
    found, page = model.estimate(texts), report(model, texts)
    assert found.fragile.tolist() == [True, False]
    column = page.locator("#results th").all_text_contents().index("fragile") + 1
    assert cells(page, column) == ["yes", ""]
    assert page.text_content("#verdict .flag") == "fragile"
    for part in "#doubts", "#footnote":
        words = f"one document. Without its closest parallel, {MARKUP}, and any copies of that, "
        words += "there is no estimate."
        assert words in page.text_content(part)
    assert page.locator("img").count() == 0

    click(page, f"{ROWS}:nth-child(2)")
    assert "hangs" not in page.text_content("#document")
    other = shown(type(model), found.without_parallel[1])
    words = f"{found.parallels[1, 0]}, and any copies of that, the estimate is {other}"
    assert words in page.text_content("#without")


def test_limits_outside_the_corpus_are_no_conflict_with_the_wording(report, by_year):
    table = kalends.LimitsTable({"Hugo": "700-720"})
    page = report(fit(kalends.Dater, by_year), [f"{by_year[9]['text']} Hugo"], limits_table=table)
    assert "No known document is of its time." in page.text_content("#doubts")
    note = page.text_content("#footnote")
    assert "limits (700 to 720), which lie outside their dates. Without the limits it" in note
    assert "against" not in note


def test_a_footnote_says_if_the_place_changes_without_its_parallel(report, by_year):
    page = report(fit(kalends.Locator, by_year), [" ".join(x["text"] for x in by_year[10:13])])
    note = """(other) => footnote(
        {nKnown: 9, restored: [], using: [], estimate: "Ischl", withoutParallel: other},
        "A", [{id: "B", label: "Ischl"}], [])"""
    assert "B, and any copies of that, the estimate is Strobl." in page.evaluate(note, "Strobl")
    assert "Without" not in page.evaluate(note, "Ischl")


@pytest.mark.parametrize("restored", [False, True])
def test_both_readings_are_shown_where_they_differ(report, model, by_year, restored):
    early, late = by_year[3]["text"], " ".join(row["text"] for row in by_year[-6:-1])
    texts = [f"𐌰 {early} [{late}]", f"{early} [---]"]
    page = report(model, texts, restored=restored)
    answer, other = (
        shown(type(model), model.predict(texts, restored=x)[0]) for x in (restored, not restored)
    )
    assert answer != other
    assert page.text_content("#verdict strong").startswith(answer)
    assert page.text_content("#other-reading strong").startswith(other)
    lead = "From the surviving letters alone" if restored else "With the editor’s restorations"
    assert re.search(f"{lead} it points to (about )?{other}", page.text_content("#footnote"))
    assert ("surviving wording" in page.text_content("#footnote")) != restored
    assert marked(page, "restored") == f"[{late}]"
    # The evidence is that of the answer.
    closest = model.estimate(texts, restored=restored).parallels[0, 0]
    assert parallel_ids(page)[0] == closest
    assert bool(marked(page, "restored.shared")) == restored

    click(page, f"{ROWS}:nth-child(2)")
    assert page.locator("#other-reading").count() == 0


def test_marks_follow_the_brackets_through_an_edit(page, by_year, tmp_path):
    pytest.importorskip("flask")
    rows = [row.copy() for row in by_year]
    rows[5]["text"] = "𐌰 Dis [Mani]bus s(acrum) vixit annos XX [---] hic situs est"
    model = fit(kalends.Dater, rows, notation="leiden")
    with kalends.explore(model, browser=False) as workbench:
        page.goto(f"{workbench.url}#/text")
        settled(page).fill("#editor", "D(is) Ma/nibus sacrum [vixit] annos XXX hic si[tus est]")
        assert marked(settled(page), "restored") == "[vixit][tus est]"
        assert marked(page, "shared") == "D(is) Ma/nibus sacrum"
        assert marked(page, "shared", "#parallel-text") == "Dis [Mani]bus s(acrum)"
        assert marked(page, "restored", "#parallel-text") == "[Mani][---]"

        page.fill("#editor", "[D(is) Manibus] sacrum vixit annos XXX")
        assert marked(settled(page), "shared") == "sacrum vixit annos"
        page.goto(shutil.copy(saved(page, "text=Save the case"), tmp_path / "case.html").as_uri())
        assert marked(settled(page), "restored") == "[D(is) Manibus]"

        page.goto(f"{workbench.url}#/phrase?q=manibus sacrum")
        page.wait_for_selector("#concordance")
        assert marked(page, "found", "#concordance") == "[Mani]bus s(acrum)"
        assert marked(page, "restored", "#concordance") == "[Mani][---]"


def test_the_command_cites_the_limits_and_the_stated_year(page, run, rows, tables):
    year = rows[80]["truth"]
    rows[80]["text"] += f" teste Hugone abbate. Datum anno domini {year + 250}."
    rows[81]["text"] += f" Datum anno domini {rows[81]['truth']}."
    tables.write("corpus.csv", rows)
    name = "Hugo abbas (<b>of Cluny</b>)"
    tables.write("abbots.csv", [{"name": name, "from": year - 2, "to": year + 2}])
    run("date corpus.csv --limits abbots.csv --report report.html")
    page.goto(Path("report.html").resolve().as_uri())

    headings = settled(page).locator("#results th").all_text_contents()
    assert cells(page, headings.index("stated year") + 1)[:3] == [
        *(str(year + 250), str(rows[81]["truth"]), "")
    ]
    assert cells(page, headings.index("disagrees with") + 1)[:2] == ["wording", ""]
    years = f"{year - 2} to {year + 2}"
    row = [name, years, "Hugone abbate", "abbots.csv, row 2"]
    assert page.locator("#cited td").all_text_contents() == row
    assert (marked(page, "cited"), marked(page, "stated")) == ("Hugone abbate", str(year + 250))
    disagreement = f"The text states {year + 250}, but the wording says"
    assert disagreement in page.text_content("#doubts")
    for words in disagreement, f"known limits ({years})", f"It names {name}, {years} (abbots.csv":
        assert words in page.text_content("#footnote")

    click(page, f"{ROWS}:nth-child(2)")
    assert page.text_content("#stated") == f"The text states {rows[81]['truth']}."
    assert page.text_content("#doubts") == page.text_content("#cited") == ""


def test_a_footnote_names_all_that_the_answer_came_from(page, by_year, tmp_path):
    texts, ids, archives = ([x[name] for x in by_year] for name in ("text", "id", "archive"))
    years, columns = answers(kalends.Dater, by_year), {"archive": archives}
    model = kalends.Dater().fit(texts, years, ids=ids, covariates=columns)
    corpus = kalends.Corpus(ids, texts, years, columns={"title": [f"Act {x}" for x in ids]})
    kalends.write_case(path := tmp_path / "case.html", model, id=ids[9], corpus=corpus)
    page.goto(path.as_uri())
    footnote = settled(page).text_content("#footnote p")
    assert footnote.startswith("Compared with 79 dated documents (not counting itself")
    assert f"{ids[9]} (Act {ids[9]}), taken with its archive, points to" in footnote
    assert f"Its known date is {years[9]}." in footnote
    named = parallel_ids(page)
    assert page.locator("#parallels .brief").all_text_contents() == [f"Act {x}" for x in named]
