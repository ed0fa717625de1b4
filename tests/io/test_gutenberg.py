import pytest

from kalends import read_corpus

BOOK = "THE MILL\n\nContents\n\nIt was late, and dark, and cold;\nthe miller slept."


GUTENBERG_FILES = [
    "The Project Gutenberg eBook of The Mill\n\nTitle: The Mill\nRelease date: May 1, 2004\n\n"
    f"*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n\n{BOOK}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n\nUpdated editions will follow.\n",
    "Licence\r\n***START OF THIS PROJECT GUTENBERG EBOOK THE MILL, WITH A\r\nLONG TITLE***\r\n\r\n"
    f"Produced by A. Reader and the\r\nProofreading Team\r\n\r\n{BOOK}\r\n\r\n"
    "End of Project Gutenberg's The Mill\r\n\r\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\r\n",
    "Licence\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
    f"This etext was prepared by A. Reader.\n\n{BOOK}\n\nEnd of the Project Gutenberg Etext\n",
]


@pytest.mark.parametrize(
    "content", [*GUTENBERG_FILES, BOOK], ids=["new", "older", "oldest", "bare"]
)
def test_a_book_is_one_document_without_its_licence(read, tmp_path, content):
    for corpus in read(content, "mill.txt"), read_corpus(tmp_path):
        assert (corpus.ids, corpus.texts) == (["mill"], [BOOK])
