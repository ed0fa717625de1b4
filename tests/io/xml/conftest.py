import pytest

from kalends import read_corpus


@pytest.fixture
def read(tmp_path):
    def write_and_read(xml):
        (tmp_path / "doc.xml").write_text(xml, encoding="utf8")
        return read_corpus(tmp_path / "doc.xml")

    return write_and_read
