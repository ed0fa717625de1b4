import pytest
from authors import KNOWN, write

from kalends import Attributor


@pytest.fixture(scope="session")
def books():
    return [write(author, author, 6000) for author in KNOWN]


@pytest.fixture(scope="session")
def one_each(books):
    return Attributor().fit(books, KNOWN)


@pytest.fixture(scope="session")
def four_each():
    pairs = [(author, 4 * author + work) for author in KNOWN for work in range(4)]
    return Attributor().fit([write(*pair, 2000) for pair in pairs], [pair[0] for pair in pairs])
