"""Small tables and editions for the tests of reading."""

import csv
import io

import numpy as np

ROWS = [
    ["ID", "Text", "Date", "Place"],
    ["00640214", 'Sciant presentes, et "futuri";\nquod ego', "1230x1240", "Düren"],
    ["00640215", "Notum sit omnibus", "1245.0", "York"],
    ["00640216", "Omnibus Christi fidelibus", "", "York"],
]
NAN = np.nan
REGISTER = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:my="urn:my">
<teiHeader><title>Register</title><origDate when="1400"/></teiHeader>
<text><body>
  <div type="foreword"><p>I edited this in <date when="1887"/></p></div>
  <div type="entry" n="a" my:hand="Odo">
    <head>Grant</head><p>dedi <seg type="dating">anno <date when="1245-03"/></seg> terram</p>
    <note>Lost</note>
  </div>
  <div type="entry" n="b"><head>Sale: a deed</head><p>vendidi</p></div>
</body></text></TEI>"""
ENTRIES = "//div[@type='entry']"


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def assert_clean(corpus):
    assert corpus.ids == [row[0] for row in ROWS[1:]]
    assert corpus.texts == [row[1] for row in ROWS[1:]]
    np.testing.assert_equal(corpus.years, [[1230, 1240], [1245, 1245], [NAN, NAN]])
    assert corpus.labels("PLACE") == ["Düren", "York", "York"]
    assert list(corpus.columns) == ["Date", "Place"]
    assert corpus.used == {"id": "ID", "text": "Text", "date": "Date"}


def tei(body, header="", front="", attributes=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" {attributes}><teiHeader>{header}</teiHeader>'
        f"<text><front>{front}</front><body>{body}</body><back><p>Index</p></back></text></TEI>"
    )


def cei(number, date, tenor):
    return (
        f'<text type="charter"><body><idno>{number}</idno><chDesc><abstract>In 1297</abstract>'
        f"<issued>{date}</issued></chDesc><tenor>{tenor}</tenor></body></text>"
    )
