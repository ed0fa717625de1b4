"""The workbench's main journeys, in a browser."""

import re
from contextlib import ExitStack

import numpy as np
import pytest
from pages import MARKUP, ROWS, cells, click, parallel_ids, saved, saved_table, settled

import kalends
from kalends._targets.kinds import target_of

pytest.importorskip("flask")

GREEK, HEBREW = ("βγδκλμνπρτ", "άέῶ"), ("בגדלמנקרשת", "אהו")


def learn(rows, kind=kalends.Dater):
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    years = [year or None for year in columns.pop("year")]
    corpus = kalends.Corpus(columns.pop("id"), columns.pop("text"), years, columns=columns)
    known = corpus.select(corpus.dated)
    labels = known.years if kind is kalends.Dater else known.labels("author")
    if kind is kalends.Locator:
        labels = known.places()
    return kind().fit(known.texts, labels, known.labels("archive"), known.ids), corpus


@pytest.fixture(scope="module")
def latin(tables):
    """A workbench on a corpus with a copy, a slip and a text that states its year."""
    rows = tables.invent()
    rows[1] |= {"text": rows[0]["text"] + " amen", "year": rows[0]["year"]}
    rows[2]["year"] += 150 if rows[2]["year"] < 1200 else -150
    rows[3]["text"] += f" scriptum {rows[3]['year']} ecclesiæ"
    rows[4]["text"] += " Ecclesie"
    model, corpus = learn(rows)
    with kalends.explore(model, corpus, command="the command", browser=False) as workbench:
        yield workbench.url, model, rows


@pytest.fixture
def explore():
    with ExitStack() as stack:

        def start(rows, kind=kalends.Dater):
            model, corpus = learn(rows, kind)
            return stack.enter_context(kalends.explore(model, corpus, browser=False)).url, model

        yield start


def visit(page, url, view="", **values):
    page.goto(f"{url}#/{view}?" + "&".join(f"{name}={value}" for name, value in values.items()))
    return settled(page)


def verdict(page, part="#verdict"):
    """The estimate and its interval."""
    found = re.search(r"(\d+) · 90% interval: (.*?) ·", settled(page).text_content(part))
    return [int(found[1]), found[2]]


def expected(model, text, **options):
    result = model.estimate([text], **options)
    interval = target_of(model).unit.range_label(result.lower[0], result.upper[0])
    return [round(result.estimate[0]), interval]


def select(page, start, end):
    page.locator("#editor").evaluate("(box, span) => box.setSelectionRange(...span)", [start, end])


def test_paste_edit_and_argue(page, latin):
    url, model, rows = latin
    early, *_, late = (row["text"] for row in sorted(rows[80:], key=lambda row: row["truth"]))
    visit(page, url, "text").keyboard.insert_text(early[:139])
    assert verdict(page) == expected(model, early[:139])
    page.keyboard.insert_text(f" {late}")
    text = f"{early[:139]} {late}"
    assert verdict(page) == expected(model, text)
    assert parallel_ids(page) == [each.id for each in model.explain(text).parallels]

    select(page, 140, len(text))
    click(page, "button:text-is('Strike out')")
    struck = kalends.strike_out(text, [(140, len(text))])
    assert verdict(page) == expected(model, struck) != expected(model, text)
    assert verdict(page, "#original") == expected(model, text)
    assert page.locator("#distribution polygon.original").count() == 1

    select(page, 0, 0)
    page.keyboard.insert_text("📜 ")
    assert "".join(settled(page).locator("#text .struck").all_text_contents()) == late

    nearest = parallel_ids(page)[0]
    click(page, "#parallels tbody button")
    assert verdict(page) == expected(model.without(nearest), struck)
    archive = rows[int(parallel_ids(page)[0])]["archive"]
    click(page, f"text=Leave out all of {archive}")
    fewer = model.without([nearest, *(x["id"] for x in rows[:80] if x["archive"] == archive)])
    page.fill("[name=earliest]", "1120")
    page.keyboard.press("Enter")
    argued = expected(fewer, struck, limits=[(1120, None)])
    assert verdict(page) == argued

    changes = page.locator("#changes li").all_text_contents()
    page.reload()
    assert verdict(page) == argued
    assert page.locator("#changes li").all_text_contents() == changes
    assert len(changes) == 4
    for _ in changes:
        click(page, "text=Undo")
    assert verdict(page) == expected(model, text)
    assert not page.text_content("#original")


def test_bad_limits_are_named_and_can_be_undone(page, latin):
    url, model, rows = latin
    visit(page, url, "document", id="0080", latest="someday")
    assert "someday" in page.text_content("[role=alert]")
    page.wait_for_selector(f"#text:has-text('{rows[80]['text']}')")
    assert verdict(click(page, "text=Undo")) == expected(model, rows[80]["text"])


def test_a_known_document_is_judged_without_its_copies_and_saved(page, latin, tmp_path):
    url, model, rows = latin
    visit(page, url).fill("#search", rows[0]["text"][:90].upper())
    page.wait_for_selector("text=2 of 88 documents")
    click(page, ROWS)
    others = model.judge("0000").estimator
    assert verdict(page) == expected(others, rows[0]["text"])
    assert "without itself and its" in page.text_content("#record")
    assert not {"0000", "0001"} & set(parallel_ids(page))

    page.locator("#text :is(.for, .against)").first.dblclick(position={"x": 5, "y": 8})
    word = page.evaluate("getSelection().toString()").strip()
    assert click(page, "button:text-is('Strike out')").text_content("#text .struck") == word
    phrase = cells(page, 1, "#phrases")[0]
    click(page, "#phrases tbody button")
    nearest = parallel_ids(page)[0]
    shown = verdict(click(page, "#parallels tbody button"))
    link = page.url.partition("#/?")[2].partition("&id=")[2]
    case = tmp_path / "case.html"
    case.write_bytes(saved(page, "text=Save the case").read_bytes())
    page.goto(case.as_uri())
    assert verdict(page) == shown
    assert verdict(page, "#original") == expected(others, rows[0]["text"])
    assert phrase in page.text_content("#changes")
    about = page.text_content("#about")
    for fact in (
        *{"0000", "0001", nearest},
        "the command",
        "the 88 documents in the corpus",
        kalends.checksum(model.documents_),
        link,
    ):
        assert fact in about
    page.emulate_media(media="print")
    assert page.locator("button:visible:not(.sort)").count() == 0
    page.emulate_media(media="null")


def test_a_phrase_is_followed_to_its_documents(page, latin):
    url, model, rows = latin
    visit(page, url, "document", id="0080")
    phrase = page.locator("#text :is(.for, .against)").first
    words = phrase.evaluate("mark => mark.spans.find((span) => span.title)")
    phrase.click()
    found = model.concordance(rows[80]["text"][words["start"] : words["end"]])
    page.wait_for_selector("#concordance")
    assert cells(page, 1, "#concordance") == [each.id for each in found[:40]]
    assert page.locator("polyline.median").count() == 1

    page.fill("#phrase", "*a")
    found = model.concordance("*a")
    page.wait_for_selector(f"text={len(found):,} occurrences")
    assert [row[3] for row in saved_table(page, "#concordance")[1:]] == [x.text for x in found]
    page.click("text=List more")
    page.wait_for_selector("text=The first 400 are listed", state="attached")

    page.fill("#phrase", "ecclesiae")
    page.wait_for_selector("text=2 occurrences in 2 known documents")
    click(page, "#concordance a:text-is('0003'), #concordance a:has-text('0003')")
    assert page.text_content("#text .found") == "ecclesiæ"


@pytest.mark.parametrize(
    ("view", "link", "row"),
    [
        ("checks", "#outliers a", 2),
        ("checks", "#unread-years a", 3),
        ("copies", "#copies a", 0),
        ("reuse", "#family a", 0),
        ("map", "#tree a:has-text('0080')", 80),
    ],
)
def test_findings_lead_to_the_documents(page, latin, view, link, row):
    url, _, rows = latin
    click(visit(page, url, view), link)
    assert page.text_content("#text") == rows[row]["text"]


def test_the_keyboard_alone(page, latin):
    url, model, rows = latin

    def reach(selector, key="Tab"):
        for _ in range(80):
            page.keyboard.press(key)
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return page.keyboard
        pytest.fail(f"The keyboard does not reach {selector}.")

    visit(page, url)
    reach(ROWS).press("ArrowDown")
    text = rows[81]["text"]
    assert verdict(page) == expected(model, text)
    reach(".reading button").press("Enter")
    page.keyboard.press("Control+Shift+ArrowRight")
    reach(".reading button:nth-of-type(2)", "Shift+Tab").press("Enter")
    assert verdict(page) == expected(model, kalends.strike_out(text, [(0, 6)]))
    reach("#parallels td button").press("Enter")
    assert settled(page).locator("#changes li").count() == 2
    reach("#changes button").press("Enter")
    assert settled(page).locator("#changes li").count() == 1
    reach("#phrases a").press("Enter")
    page.wait_for_selector("#concordance")
    reach("#concordance a").press("Enter")
    assert settled(page).locator("#text .found").count()


@pytest.mark.parametrize(("letters", "direction"), [(GREEK, "ltr"), (HEBREW, "rtl")])
def test_other_scripts_on_a_narrow_window(page, explore, tables, letters, direction):
    rows = tables.invent(n_dated=30, letters=letters)
    url, model = explore(rows)
    page.set_viewport_size({"width": 360, "height": 700})
    text = rows[-1]["text"]
    visit(page, url, "text").keyboard.insert_text(text)
    assert verdict(page) == expected(model, text)
    boxes = page.locator("#text, #editor")
    laid_out = "box => `${getComputedStyle(box).direction} ${box.clientWidth} ${box.scrollHeight}`"
    under, over = boxes.evaluate_all(f"boxes => boxes.map({laid_out})")
    assert under == over
    assert over.startswith(direction)
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    word = rows[0]["text"][:6]
    for view in ("", "map", "reuse", "about", "phrase"):
        visit(page, url, view, q=word.translate(str.maketrans("άέῶ", "αεω")))
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.wait_for_selector("#concordance")
    assert set(cells(page, 4, "#concordance")) == {word}
    page.set_viewport_size({"width": 1000, "height": 700})
    before, after = (
        page.locator(f"#concordance td:nth-child({n})").first.bounding_box() for n in (3, 5)
    )
    assert (before["x"] < after["x"]) == (direction == "ltr")


def test_five_megabytes_without_a_line_break(page, latin):
    url, model, rows = latin
    text = f"{rows[80]['text']} {'x' * 5_000_000}"
    visit(page, url, "text").keyboard.insert_text(text)
    assert verdict(page) == expected(model, text)
    assert len(page.input_value("#editor")) <= 20_000
    page.goto("about:blank")  # The page would keep the text for the next test.


def test_a_text_too_long_for_a_link_is_edited_and_kept(page, latin):
    text = "x" * 40_000
    visit(page, latin[0], "text", text="y").keyboard.insert_text(text)
    assert settled(page).is_visible("text=too long to go into the link")
    page.keyboard.insert_text("a ")
    assert f"of {len(text) + 3:,}" in page.text_content(".reading .pager")
    assert settled(page).input_value("#editor").startswith("a ")
    click(click(page, "nav >> text=Cite"), "nav >> text=Your text")
    assert page.input_value("#editor").startswith("a ")
    page.goto("about:blank")


def test_labels_and_markup(page, explore, tables):
    rows = tables.invent(n_dated=30)
    for row in rows:
        row |= {name: f"{row[name]} {MARKUP}" for name in ("id", "text", "author", "archive")}
    url, model = explore(rows, kalends.Attributor)
    visit(page, url)
    text, nearest = rows[30]["text"], parallel_ids(page)[0]
    click(page, "#parallels tbody button")
    assert page.text_content("#verdict strong") == model.without(nearest).predict([text])[0]
    assert page.locator("#distribution rect.known").count() == 2
    assert page.text_content("#changes bdi") == nearest
    for view in ("phrase", "map", "checks"):
        assert visit(page, url, view, q="onerror").locator("img").count() == 0
    assert page.title() == "Workbench · Kalends"


def test_places(page, explore, tables):
    rows = tables.with_places(tables.invent())
    url, model = explore(rows, kalends.Locator)
    visit(page, url, "document", id="0080", struck="0-200")
    result = model.estimate([kalends.strike_out(rows[80]["text"], [(0, 200)])])
    assert page.locator("#distribution .region").count() == np.sum(result.in_region)
    assert page.locator("#distribution circle.before").count() == 1

    # Without a town the model has other cells, and each answer must be drawn on its own.
    visit(page, url, "document", id="0080", column="place", value="Town 0")
    result = model.without([x["id"] for x in rows if x["place"] == "Town 0"]).estimate(
        [rows[80]["text"]]
    )
    assert page.locator("#distribution .region").count() == np.sum(result.in_region)
    assert page.evaluate("""async () => {
        const { cells, original } = await ask("case", readQuestion(currentLink().values));
        return [cells.length, original.cells.length];
    }""") == [3, 4]


@pytest.mark.parametrize("width", [390, 820, 1090])
def test_no_date_is_cut_off_and_no_button_out_of_view(page, explore, tables, width):
    rows = tables.invent(n_dated=30)
    for row in rows:
        ends = (row["truth"] - 1400, row["truth"] - 1090) if row["year"] else (None, None)
        row["title"] = "A gift of land to the abbey, with its woods and waters"
        row |= {"id": f"cartulary-of-the-abbey-{row['id']}", "year": ends}
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, explore(rows)[0])
    assert "BC to AD" in cells(page, 2, "#parallels")[0]
    hidden = page.locator("#document :is(td:not(:nth-child(4)), .action):visible").evaluate_all(
        """parts => parts.filter((part) => part.scrollWidth > part.clientWidth + 1 ||
            part.getBoundingClientRect().right >
                (part.closest(".scroll") ?? document.body).getBoundingClientRect().right + 1
        ).map((part) => part.textContent)"""
    )
    assert hidden == []
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_window_that_is_made_narrow_holds_every_table_and_chart(page, explore, tables):
    rows = tables.invent(n_dated=30)
    rows[1]["text"] = rows[0]["text"] + " amen"
    for row in rows:
        row["id"] = f"cartulary_of_the_abbey.{row['id']}"
        row["author"] = row["author"] and f"{row['author']}_of_Canterbury"
    url, _ = explore(rows, kalends.Attributor)
    too_wide = """() => [...document.querySelectorAll("html, .scroll, svg")].filter((part) =>
        (part.viewBox?.baseVal.width ?? part.scrollWidth) > part.clientWidth + 1).length"""
    views = {"": "#habits td", "copies": "td", "reuse": "#family td", "map": "svg", "phrase": "svg"}
    for view, part in views.items():
        page.set_viewport_size({"width": 1280, "height": 800})
        visit(page, url, view, q=rows[0]["text"][:6] * (view == "phrase")).wait_for_selector(part)
        page.set_viewport_size({"width": 390, "height": 800})
        # Charts are drawn again a frame or two later.
        assert any(not settled(page).evaluate(too_wide) for _ in range(100)), view
