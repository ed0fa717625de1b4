import pytest
from corpus_files import REGISTER

from kalends import read_corpus

TABLE = "id,text,date,Language,type\n1,a,1245,la,grant\n2,b,soon,fr,\n3,c,1300,LA,sale; forgery\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="corpus.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(tmp_path / name, **options)

    return write_and_read


@pytest.fixture
def register(tmp_path):
    (tmp_path / "register.xml").write_text(REGISTER)
    return tmp_path / "register.xml"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"
