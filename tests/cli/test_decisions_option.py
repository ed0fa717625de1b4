"""--decisions and --edition, from the command to the copy and back."""

from pathlib import Path

import pytest

import kalends

pytestmark = pytest.mark.filterwarnings("ignore")

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title/><author>{author}</author></titleStmt><sourceDesc><msDesc><history><origin>
<origPlace><placeName>{place}</placeName><geo>{geo}</geo></origPlace><origDate>{year}</origDate>
</origin></history></msDesc></sourceDesc></fileDesc></teiHeader>
<text><body><p>{text}</p></body></text></TEI>"""


@pytest.fixture
def edition(rows):
    Path("ed").mkdir()
    rows[-1]["text"] = "zzz"
    for row in rows:
        town = (row["truth"] - 1100) // 50
        place, geo = (f"Town {town}", f"{45 + town} 7") if row["year"] else ("", "")
        Path(f"ed/{row['id']}.xml").write_text(TEI.format(place=place, geo=geo, **row))


def decide(*lines):
    Path("d.csv").write_text("\n".join(["id,question,decision,value,note", *lines]))


def marked(folder, status):
    files = sorted(Path(folder).iterdir())
    return [int(file.stem) for file in files if f"kalends {status}" in file.read_text()]


@pytest.mark.parametrize(
    ("command", "question", "value"),
    [
        ("date", "date", "1150 to 1160"),
        ("locate", "place", "town 2"),
        ("attribute --label author", "author", "Bernard"),
    ],
)
def test_from_decisions_to_the_edition_and_back(run, edition, tables, command, question, value):
    decide(f"0080,{question},corrected,{value},By the seal", f"0081,{question},rejected,,No")
    printed = run(f"{command} ed --decisions d.csv --edition one --out a.csv").out
    assert "Read 2 decisions from d.csv, 1 corrected, 1 rejected." in printed
    assert "with 5 estimates and 1 decided value." in printed
    assert [int(row["id"]) for row in tables.read("a.csv")] == list(range(82, 88))
    assert marked("one", "estimated") == list(range(82, 87))
    assert marked("one", "accepted") == [80]
    assert "By the seal." in Path("one/0080.xml").read_text()
    parallel = tables.read("a.csv")[0]["parallels"].split("; ")[0]
    assert f'<ref target="{parallel}.xml">{parallel}</ref>' in Path("one/0082.xml").read_text()

    # The copy needs no table to know what was accepted.
    run(f"{command} one --edition two --out b.csv")
    assert [int(row["id"]) for row in tables.read("b.csv")] == list(range(81, 88))
    assert Path("two/0082.xml").read_text().count("kalends estimated") == 1
    assert Path("two/0080.xml").read_text() == Path("one/0080.xml").read_text()
    assert kalends.read_corpus("two").texts == kalends.read_corpus("ed").texts


def test_a_fixed_date_is_known_however_wide_and_wherever_it_is_read(run, rows, tables):
    tables.write("more.csv", [{"id": id, "text": rows[-1]["text"]} for id in ("x", "y")])
    decide("0080,date,accepted,1120 to 1180", "x,date,accepted,1200", "y,date,corrected,after 1290")
    line = "date corpus.csv --undated more.csv --wider-than 20 --decisions d.csv --out a.csv"
    assert "82 dated, 8 to date" in run(line).out
    assert tables.read("a.csv")[-1]["id"] == "y"
    assert int(tables.read("a.csv")[-1]["lower"]) >= 1290


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("date ed --edition ed/copy", "within the edition"),
        ("date corpus.csv --edition copy", "needs documents in TEI"),
        ("date ed --decisions none.csv", "no table of decisions"),
        ("date ed --decisions d.csv --out d.csv", "is an input"),
        ("explore corpus.csv --decisions corpus.csv", "is an input"),
        ("explore corpus.csv --decisions d.xlsx", "must end in .csv or .tsv"),
    ],
)
def test_mistakes_stop_the_job_before_any_work(run, edition, line, message):
    decide()
    assert message in run(line, code=1).err
    assert not Path("copy").exists()


def test_a_year_that_was_learnt_from_the_text_is_written_as_such(run, rows):
    Path("ed").mkdir()
    for row in rows[:40]:
        clause = f" Datum anno Domini {row['truth']}." * (row is not rows[0])
        text = TEI.format(author="", place="", geo="", year="", text=row["text"] + clause)
        Path(f"ed/{row['id']}.xml").write_text(text)
    decide("0002,date,rejected,,")
    printed = run("date ed --decisions d.csv --edition copy --out dates.csv").out
    assert "Learning from 38 documents" in printed
    assert "\n0002," not in Path("dates.csv").read_text()
    assert marked("copy", "estimated") == [0, 1, *range(3, 40)]
    assert f"the text states {rows[1]['truth']}" in Path("copy/0001.xml").read_text()
    assert not kalends.read_corpus("copy").dated.any()


def test_the_copy_cites_the_limits_of_an_estimate(run, rows, edition):
    year, path = rows[80]["truth"], Path("ed/0080.xml")
    path.write_text(path.read_text().replace("</p>", " teste Hugone abbate</p>"))
    Path("holders.csv").write_text(f"name,from,to\nHugo abbas,{year - 1},{year + 1}\n")
    run("date ed --limits holders.csv --edition copy")
    span = f"{year - 1} to {year + 1}"
    cited = f"within its limits ({span}); it names Hugo abbas, {span} (holders.csv, row 2)"
    assert cited in Path("copy/0080.xml").read_text()
    assert "limits" not in Path("copy/0081.xml").read_text()


def figures(printed):
    return [line for line in printed.splitlines() if line.startswith("Cross-validated")]


@pytest.mark.parametrize(
    ("command", "option", "question", "wrong"),
    [
        ("date", "", "date", "1100"),
        ("locate", "--places", "place", "town 0"),
        ("attribute", "--label author", "author", "Anselm"),
    ],
)
def test_accepted_estimates_are_learnt_from_but_not_scored(
    run, rows, edition, tables, command, option, question, wrong
):
    # These values are far from the truth, so they show in any figure that counts them.
    late = [row["id"] for row in rows[:80] if row["truth"] > 1250][:4]
    line = f"{command} {option * (command == 'attribute')}"
    decide(*(f"{id},{question},corrected,{wrong}," for id in late))
    corrected = run(f"{line} ed --decisions d.csv").out
    decide(*(f"{id},{question},accepted,{wrong}," for id in late))
    accepted = run(f"{line} ed --decisions d.csv --edition copy --report r.html --save m").out
    said = "Learnt from, but left out of the held-out figures: 4 accepted estimates."
    assert said in accepted
    assert said not in corrected
    assert "\n80 " in accepted
    assert figures(accepted) != figures(corrected)
    for again in run(f"{line} copy").out, run(f"{line} copy --model m").out:
        assert said in again
        assert figures(again) == figures(accepted)

    printed = run(f"evaluate copy {option} --folds 2 --out tested.csv").out
    assert said in printed
    assert "2-fold" in printed
    tested = {row["id"] for row in tables.read("tested.csv")}
    assert tested == {row["id"] for row in rows[:80]} - set(late)


def test_only_the_question_that_was_accepted_goes_unscored(run, edition):
    decide("0080,author,accepted,Anselm,")
    assert "accepted estimate" not in run("date ed --decisions d.csv").out


def test_accepted_estimates_alone_give_no_figure(run, rows, edition):
    decide(*(f"{row['id']},date,accepted,{row['truth']}," for row in rows[:80]))
    assert not figures(run("date ed --decisions d.csv --report r.html").out)
    assert "is an accepted estimate" in run("evaluate ed --decisions d.csv", code=1).err
