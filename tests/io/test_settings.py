import pytest
from corpus_files import ENTRIES

from kalends import read_corpus


def test_settings_file(register, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "dates.csv").write_text("id,date\na,3 Louis IX\nb,1300\n")
    (tmp_path / "mine" / "kings.csv").write_text("ruler,start,end\nLouis IX,1226-11-08,1270-08-25")
    settings = tmp_path / "mine" / "reading.toml"
    settings.write_text(
        f'xpath-documents = "{ENTRIES}"\nxpath_drop = ["seg"]\nmetadata = "dates.csv"\n'
        'reigns = "kings.csv"\ndates = true\n[xpath_columns]\nhand = "@hand | @my:hand"\n'
        '[where]\nhand = "odo"\n',
        encoding="utf-8-sig",
    )
    corpus = read_corpus(register, settings=settings)
    assert (corpus.texts, corpus.years.tolist()) == (["dedi terram"], [[1228, 1229]])
    assert settings in corpus.sources
    corpus = read_corpus(register, settings=settings, where=[], xpath_drop=[], dates=False)
    assert corpus.texts == ["dedi anno terram", "vendidi"]
    assert corpus.undated.all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("xpath_txt = 'p'", "did you mean 'xpath_text'"),
        ("drop = 'p'", "did you mean 'xpath_drop'"),
        ("colour = 'red'", "'colour' is not one of the reading options"),
        ("text = 3", "reading.toml: text has to be text"),
        ("text = p", "cannot be read as TOML.*line 1"),
        ("[xpath_columns]\nxpath_text = 'p'", "above the heading"),
        ("[reigns]\nLouis = 3", "Louis"),
    ],
)
def test_mistaken_settings(table, tmp_path, content, message):
    (tmp_path / "reading.toml").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_corpus(table, settings=tmp_path / "reading.toml")
