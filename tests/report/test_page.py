"""The report, as a browser shows it."""

import re
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from pages import MARKUP, ROWS, cells, click, saved, saved_table, settled

import kalends
from kalends import PaperAttributor, PaperDater, write_report
from kalends._io.spreadsheet_formulas import escape_formula
from kalends._report.spelling import folded

_MODELS = {}


@pytest.fixture
def fit(tables, tmp_path):
    """Learn from some rows. Tests that change only the undated ones share a model."""

    def learn(rows, kind=kalends.Dater):
        corpus = kalends.read_corpus(tables.write(tmp_path / "corpus.csv", rows))
        known, dates = corpus.select(corpus.dated), "Dater" in kind.__name__
        labels = known.years if dates else known.labels("author")
        if kind is kalends.Locator:
            labels = known.places()
        if (key := repr((kind, known.ids, known.texts, list(labels)))) not in _MODELS:
            _MODELS[key] = kind().fit(known.texts, labels, known.labels("archive"), known.ids)
        return _MODELS[key], corpus

    return learn


@pytest.fixture
def report(page, tmp_path):
    def open_report(*arguments, **options):
        write_report(path := tmp_path / "report.html", *arguments, **options)
        page.goto(path.as_uri())
        return settled(page)

    return open_report


@pytest.fixture
def show(fit, report):
    """Open the report on some rows."""

    def show_rows(rows, kind=kalends.Dater, **options):
        model, corpus = fit(rows, kind)
        known = corpus.select(corpus.dated)
        return report(model, corpus.select(corpus.undated), known=known, **options), model

    return show_rows


@pytest.mark.parametrize("kind", [kalends.Dater, PaperDater, kalends.Attributor, PaperAttributor])
def test_each_model_shows_its_estimates_and_evidence(show, tables, kind):
    rows = tables.invent()
    rows[-1]["text"] = "nothing like this was ever written"
    page, model = show(rows, kind)
    text, dates = rows[82]["text"], "Dater" in kind.__name__
    result = model.estimate([text])
    figure = f"{model.cv_.mean_error:.1f} years" if dates else f"{model.cv_.accuracy:.1%}"
    assert figure in page.text_content("#figures")
    assert page.locator("#overview figure").count() == 2

    page.locator(ROWS).nth(1).click()
    page.keyboard.press("ArrowDown")
    answer = f"{result.estimate[0]:.0f}" if dates else result.label[0]
    assert page.text_content("#verdict strong") == answer
    assert dates or f" · {cells(page, 3)[2]} among" in page.text_content("#verdict")
    assert page.text_content("#text") == text
    assert page.locator("#distribution svg").is_visible()
    page.locator("#parallels tbody tr").nth(1).click()
    assert page.text_content("#parallel-text") == rows[int(result.parallels[0, 1])]["text"]

    page.locator(ROWS).last.click()
    assert page.text_content("#verdict").startswith("No evidence")


@pytest.mark.parametrize(
    ("letters", "direction"),
    [(("בגדלמנקרשת", "אהו"), "rtl"), (("𐌱𐌲𐌳𐌺𐌻𐌼𐌽𐍂𐍃𐍄", "𐌰𐌴𐍉"), "ltr")],
)
def test_highlights_cover_the_right_words(show, tables, letters, direction):
    rows = tables.invent(letters=letters)
    for row in rows:
        row["text"] = "📜 " + row["text"]
    page, model = show(rows)
    explanation = model.explain(rows[80]["text"])
    parallel = explanation.parallels[0]

    def marked(selector):
        return "".join(page.locator(selector).all_text_contents())

    assert parallel.passages
    for number, passage in enumerate(parallel.passages):
        assert marked(f'#text [data-passages~="{number}"]') == passage.text
        assert marked(f'#parallel-text [data-passages~="{number}"]') == passage.text
    assert explanation.phrases
    phrases = sorted(explanation.phrases, key=lambda phrase: phrase.start)
    assert marked("#text .against") == "".join(p.text for p in phrases if p.pull < 0)
    assert marked("#text .for") == "".join(p.text for p in phrases if p.pull >= 0)
    assert page.evaluate("getComputedStyle(document.getElementById('text')).direction") == direction
    page.locator("#text .shared").first.click()
    assert page.locator("#parallel-text .linked").count()


@pytest.mark.parametrize("kind", [kalends.Dater, kalends.Attributor])
def test_users_text_stays_text(show, tables, kind):
    rows = tables.invent()
    for row in rows:
        row |= {name: f"{row[name]} {MARKUP}" for name in ("id", "text", "author")}
        row[MARKUP] = MARKUP
    page, _ = show(rows, kind, title=MARKUP, note=MARKUP, command=MARKUP)
    assert page.locator("img").count() == 0
    assert page.text_content("h1") == page.text_content("#note") == MARKUP
    assert page.text_content("#name") == rows[80]["id"]
    assert page.text_content("#text") == rows[80]["text"]
    assert page.locator("#results th").last.text_content() == MARKUP
    click(page, "nav >> text=Map").select_option("select", MARKUP)
    assert ElementTree.parse(saved(page, "#tree .save")).find("{*}text").text.endswith(MARKUP)
    click(page, "nav >> text=Cite")
    assert MARKUP in page.locator("#about dd").all_text_contents()
    assert page.locator("img").count() == 0


def test_sorting_and_searching(show, tables):
    rows = tables.invent()
    for row, size in zip(rows[80:], ["9", "", "-3", "100", "b", "10", "A", "2.5"], strict=True):
        row["size"] = size
    rows[0]["size"] = ""
    rows[84]["text"] += " ecclesiæ villam"
    rows[85]["text"] += " Ecclesie, uillam"
    rows[83]["text"] += " Ἀθῆναι\nπόλις"
    page, _ = show(rows)
    last = page.locator("#results th").count()
    page.click("th >> text=size")
    assert cells(page, last) == ["-3", "2.5", "9", "10", "100", "A", "b", ""]
    page.click("th >> text=size")
    assert cells(page, last) == ["b", "A", "100", "10", "9", "2.5", "-3", ""]
    page.fill("#search", "αθηναι ΠΟΛΙΣ")
    assert cells(page, 1) == [page.text_content("#name")] == ["0083"]
    assert page.text_content("#count") == "1 of 8 documents"
    page.fill("#search", "ecclesiae uillam")
    assert cells(page, 1) == ["0084", "0085"]
    page.reload()
    assert cells(settled(page), 1) == ["0084", "0085"]
    assert page.text_content("#name") == "0084"

    page.fill("#search", "")
    assert page.text_content("#count") == "8 documents"


def test_typed_words_are_spelt_as_python_folds_the_documents(show, tables):
    rows = tables.invent(n_undated=4)
    rows[-1]["text"] += " filia[e] Con-\ncessi Jaén"
    page, _ = show(rows)
    for words in "filia[e]", "filiae concessi", "FILIE", "fili(ae)", "jaen":
        page.fill("#search", words)
        assert cells(page, 1) == [rows[-1]["id"]]

    variants = "Conceſſi ⁊ conﬁrmavi, Imp(erator) ÆCCLESIĘ cœlum poꝛta pᵃrte ḍọmini Jaén"
    variants += " τῷ ἀπʼ λόγος ϲῶμα מֶלֶךְ بِسْمِ اللَّـهِ église ter¬ram l'abbaye Ёлка"
    random = np.random.default_rng(0)
    signs = [*"aaeeAEéæęuvjI[]()<>{}⟦⟧ .,-'/?019", "\u0323", "\u0301"]
    typed = [*variants.split(), *map("".join, random.choice(signs, (2000, 6)))]
    spelt = page.evaluate("typed => typed.map(foldedQuery)", typed)
    assert [each for each in zip(typed, spelt, strict=True) if folded(each[0]) != each[1]] == []


def test_a_thousand_documents_make_a_small_page(show, tables):
    page, _ = show(tables.invent(n_undated=1000, n_words=9), PaperDater)
    assert page.text_content("#count") == "1,000 documents"
    assert page.locator("*").count() < 2000
    page.locator(ROWS).last.scroll_into_view_if_needed()
    page.locator(ROWS).nth(60).wait_for()
    page.click("th >> text=id")
    page.click("th >> text=id")
    assert cells(page, 1)[0] == "1079"


def test_problems_outliers_and_nothing_to_date(show, tables):
    rows = tables.invent(n_undated=0)
    rows[0]["year"] = "the feast of fools"
    rows[1]["year"] = rows[1]["year"] + (150 if rows[1]["year"] < 1200 else -150)
    with pytest.warns(UserWarning, match="feast of fools"):
        page, _ = show(rows)
    assert page.locator("#results").is_hidden()
    click(page, "nav >> text=Checks")
    assert "the feast of fools" in page.text_content("#problems")
    assert "0001" in page.text_content("#outliers")


def test_phrases_say_what_they_speak_for_and_where_they_are_attested(show, tables):
    rows = tables.invent()
    page, model = show(rows)
    explanation = model.explain(rows[80]["text"])
    assert not re.search(r"\d", page.text_content("#phrases h3") + page.text_content("#key"))
    listed = page.locator("#phrases tbody tr").all()
    distinct = {phrase.text: phrase for phrase in explanation.phrases}
    for row, phrase in zip(listed, distinct.values(), strict=True):
        years = " to ".join(map(str, dict.fromkeys([phrase.earliest, phrase.latest])))
        side = "against" if phrase.pull < 0 else "for"
        expected = [phrase.text, side, str(phrase.n_documents), years]
        assert row.locator("td").all_text_contents()[:4] == expected


def test_doubts_are_shown_in_the_table_and_the_verdict(report, fit, tables):
    rows = tables.invent()
    model, _ = fit(rows)
    early = min(rows[80:], key=lambda row: row["truth"])["text"]
    corpus = kalends.Corpus(["a", "b"], [early, early], [[1270, None], [None, None]])
    estimates = model.estimate(corpus.texts, limits=corpus.years)
    estimates = replace(estimates, unfamiliar=np.array([False, True]))
    page = report(model, corpus, estimates)
    assert cells(page, 6) == ["", "yes"]
    assert cells(page, 7) == ["yes", ""]
    assert f"alone points to {estimates.estimate[1]:.0f} (" in page.text_content("#doubts")
    page.locator(ROWS).last.click()
    assert page.text_content("#doubts").startswith("Unfamiliar wording.")
    assert f"{estimates.expected_error[1]:.1f} years or more" in page.text_content("#verdict")


@pytest.mark.parametrize("kind", ["days", "numbers"])
def test_days_and_numbers_are_not_shown_as_years(report, tables, kind):
    rows = tables.invent()
    texts, steps = [row["text"] for row in rows], np.array([row["truth"] - 1100 for row in rows])
    if kind == "days":
        days = np.datetime64("2021-01-01") + 5 * steps[:80].astype("m8[D]")
        model = kalends.Dater().fit(texts[:80], days)
    else:
        model = kalends.Dater(resolution=0.01).fit(texts[:80], steps[:80] / 20)
    page = report(model, kalends.Corpus(["a"], texts[80:81]))
    pattern = r"202\d-\d\d-\d\d" if kind == "days" else r"-?\d+\.\d\d"
    assert re.fullmatch(pattern, page.text_content("#verdict strong"))
    assert "year" not in page.inner_text("body").lower()
    assert page.locator("#distribution svg text").count() > 1


def test_an_open_end_is_empty_in_the_table_and_an_arrow_in_the_chart(page, rows):
    corpus = kalends.read_corpus("corpus.csv")
    dater, wanted = kalends.Dater().fit(corpus.texts, corpus.years), corpus.select([80, 81])
    found = dater.estimate(wanted.texts)
    found.upper[:], found.lower[1] = np.inf, -np.inf
    write_report("open.html", dater, wanted, found)
    page.goto(Path("open.html").resolve().as_uri())
    assert f"{found.lower[0]:.0f} or later" in settled(page).text_content("#verdict")
    assert cells(page, 4) == ["", ""]
    assert page.locator("#distribution polyline.open").count() == 2
    page.locator(ROWS).last.click()
    assert "open at both ends" in settled(page).text_content("#verdict")
    assert page.locator("#distribution polyline.open").count() == 4


def test_tables_and_charts_are_saved(show, tables, tmp_path):
    rows = tables.invent()
    notes = ["=1+1", "-3", "@x", "'=a", ' "b", c', "+ d", "a;=b\nc", "ἀ"]
    for row, note in zip(rows, [""] * 80 + notes, strict=True):
        row["note"] = note
    page, model = show(rows)
    head, *body = saved_table(page, "#results")
    read = kalends.read_corpus(tmp_path / "corpus.csv")
    assert [row[head.index("note")] for row in body] == list(
        map(escape_formula, read.columns["note"][80:])
    )
    assert [int(row[1]) for row in body] == model.predict(read.texts[80:]).round().tolist()

    drawing = ElementTree.parse(saved(page, "#distribution .save")).getroot()
    assert "90% interval" in "".join(drawing.itertext())
    assert drawing.find(".//{*}polygon").get("fill") == "rgb(163, 52, 43)"
    assert page.locator("svg").count() == page.locator(".save", has_text="SVG").count()
    assert page.locator("table").count() == page.locator(".save", has_text="CSV").count()


def test_the_map_and_the_tree_take_any_column_and_lead_to_documents(show, tables):
    rows = tables.invent()
    page, _ = show(rows)
    click(page, "nav >> text=Map").select_option("select", "author")
    page.reload()
    dots = settled(page).locator("figure").first.locator("circle")
    colors = dots.evaluate_all(
        "dots => dots.map(dot => [dot.textContent, dot.getAttribute('fill')])"
    )
    assert sorted(name for name, _ in colors) == [
        " · ".join(filter(None, [row["id"], row["author"]])) for row in rows
    ]
    assert (
        len({(name[4:], color) for name, color in colors}) == len(dict(map(reversed, colors))) == 3
    )
    assert page.locator("#tree circle").count() == 88
    click(page, "#tree a:has-text('0083')")
    assert page.text_content("#text") == rows[83]["text"]


@pytest.mark.parametrize("kind", [kalends.Dater, kalends.Attributor])
def test_a_long_text_is_read_window_by_window(show, tables, kind):
    rows = tables.invent()
    by_year = sorted(tables.invent(n_undated=100)[80:], key=lambda row: row["truth"])
    rows[80]["text"] = " ".join(row["text"] for row in by_year[:6] + by_year[-6:])
    page, model = show(rows, kind)
    result = model.rolling(rows[80]["text"])
    assert result.changes
    assert page.locator("#along .target").count() == len(result)
    assert page.locator("#along line.guide").count() == len(result.changes)
    assert cells(page, 2, "#along") == [str(segment.word_end) for segment in result.segments]
    assert click(page, f"{ROWS} >> nth=1").locator("#along svg").count() == 0


def test_five_megabytes_without_a_line_break_are_shown_in_parts(report, fit, tables):
    rows = tables.invent()
    text = "." * 4_999_000 + " " + rows[80]["text"]
    page = report(fit(rows, PaperDater)[0], kalends.Corpus(["a"], [text]))
    assert text.startswith(page.text_content("#text"))
    assert len(page.text_content("#text")) == 20_000
    page.locator("#parallel-text .shared").first.click()
    assert text.endswith(page.text_content("#text"))
    assert page.locator("#text .linked").first.is_visible()


def test_a_report_says_how_to_repeat_it(page, run, rows):
    run("date corpus.csv --report report.html --save model")
    page.goto(f"{Path('report.html').resolve().as_uri()}#/about")
    about, model = settled(page).text_content("#about"), kalends.load("model")
    assert f"Kalends {version('kalends')}" in about
    assert "kalends date corpus.csv --report report.html --save model" in about
    assert kalends.checksum(model.documents_) in about
    assert "Feuerverger" in about
    assert "was not measured" in click(page, "nav >> text=Estimates").text_content("#measured")


def test_habits_strangers_and_what_one_work_cannot_measure(page, tables, tmp_path):
    rows = tables.invent()
    works = {
        name: " ".join(x["text"] for x in rows if x["author"] == name)
        for name in ("Anselm", "Bernard")
    }
    model, text = kalends.Attributor().fit(list(works.values()), list(works)), rows[80]["text"]
    write_report(path := tmp_path / "report.html", model, kalends.Corpus(["a"], [text]))
    page.goto(path.as_uri())
    assert "only one work" in settled(page).text_content("#measured")
    assert "%" not in page.text_content("#figures")
    none = page.evaluate(
        "share => percent(share)", round(model.estimate([text]).none_probability[0], 3)
    )
    assert f"none of them: {none}" in page.text_content("#verdict")
    head, *body = saved_table(page, "#habits")
    habits = model.explain(text).habits
    assert head[3:5] == list(habits[0].rates)
    assert [row[0] for row in body] == [habit.text for habit in habits]
    rates = [[habit.rate, *habit.rates.values()] for habit in habits]
    assert np.array(body)[:, 2:5].astype(float) == pytest.approx(np.array(rates), abs=0.06)


def test_a_place_is_shown_on_a_map(show, tables):
    rows = tables.with_places(tables.invent())
    rows[-1]["text"] = "nothing like this was ever written"
    names = {(-16.5, 177.0): MARKUP, (-19.5, -177.0): "Vavau"}
    page, model = show(rows, kalends.Locator, place_names=names)
    result = model.estimate([rows[80]["text"]])
    assert page.locator("#distribution .region").count() == result.in_region.sum()
    assert page.locator("#distribution .parallel:is(circle)").count() == 5
    assert "expected error" in page.text_content("#verdict")
    assert "Every estimate lies among the known places." in page.text_content("#figures")
    labels = page.locator("#overview .map text").all_text_contents()
    assert {"180°", "178°W", "Vavau"} <= set(labels)
    assert any(label.endswith("00 km") for label in labels)
    assert page.locator("img").count() == 0
    is_land = """([north, east]) => {
        const dot = [...document.querySelectorAll("#overview .site")].find(
            (site) => site.textContent.startsWith(`${north}, ${east}`));
        const point = new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value);
        return document.querySelector("#overview .land").isPointInFill(point);
    }"""
    assert not page.evaluate(is_land, [-18.5, -179])
    assert page.locator("#overview .land").evaluate("land => land.getTotalLength()") > 100
    ranked = page.locator("#distribution figure").last.locator("title").all_text_contents()
    shares = np.sort(result.probabilities[0])[::-1].round(3)
    assert [x.rpartition(": ")[2] for x in ranked] == page.evaluate(
        "x => x.map(percent)", [*shares]
    )
    assert ranked[0].startswith(page.text_content("#verdict strong"))
    assert "90% region: " in page.text_content("#footnote p")
    page.locator(ROWS).last.click()
    assert page.locator("#distribution svg").count() == 0


@pytest.mark.parametrize("kind", [kalends.Dater, kalends.Attributor])
def test_a_case_gives_the_records_and_a_footnote(show, tables, kind):
    rows = tables.invent()
    for row in rows:
        row |= {"Regest": f"A gift by {row['id']}", "Signatur": f"Ch. {row['id']}"}
    rows[80]["text"], text = "nothing like this was ever written", rows[81]["text"]
    page, model = show(rows, kind)
    assert cells(page, 1)[::7] == ["0081", "0080"]
    assert page.text_content("#catalogue .summary") == "A gift by 0081"
    first, second, third, *_ = (each.id for each in model.explain(text).parallels)
    assert page.text_content("#parallel-catalogue .summary") == f"A gift by {first}"
    assert f"truth: {rows[int(first)]['truth']}" in page.text_content("#parallel-catalogue")
    assert re.fullmatch(
        rf"Compared with 80 \w+ documents by Kalends \S+, the wording of 0081 \(B, Ch. 0081\) "
        rf"points to (about )?{page.text_content('#verdict strong')} \(.+\); the closest parallels "
        rf"are {first} \(., Ch. {first}; .+\), {second} .+ and {third} .+\.",
        page.text_content("#footnote p"),
    )
    page.locator(ROWS).last.click()
    assert "gives no estimate of its" in page.text_content("#footnote p")


def test_years_before_christ(show, tables):
    rows = tables.invent()
    for row in rows[:80]:
        row["year"] = row["year"] - 1230 or 1
    page, model = show(rows)
    years = np.sort(model.predict([row["text"] for row in rows[80:]]).round().astype(int))
    page.click("th >> text=estimate")
    assert cells(page, 2) == [f"{-year} BC" if year < 0 else str(year) for year in years]
    assert [row[1] for row in saved_table(page, "#results")[1:]] == list(map(str, years))
    ticks = page.locator("#overview svg").first.locator("text").all_text_contents()
    assert {"100 BC", "BC/AD"} <= set(ticks)
    assert not re.search(r"-\d", page.inner_text("#answer") + page.inner_text("#parallels"))


def test_the_map_tells_more_categories_apart_than_it_has_colours(show, tables):
    rows = [row | {"archive": f"A{n % 22}"} for n, row in enumerate(tables.invent())]
    page, _ = show(rows)
    click(page, "nav >> text=Map").select_option("select", "archive")
    marks = settled(page).locator("figure").first.locator(".member")
    drawn = marks.evaluate_all(
        "marks => marks.map(x => [x.getAttribute('fill'), x.points?.length ?? 0].join())"
    )
    assert len(set(drawn)) == 22
    assert "t-SNE" in page.inner_text("body")
