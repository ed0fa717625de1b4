import pytest

from kalends import read_corpus


def tokens(*rows):
    return (
        "".join("{}\t{}{}\t{}\n".format(n, form, "\t_" * 7, misc) for n, form, misc in rows) + "\n"
    )


def test_documents_sentences_and_tokens(tmp_path):
    first = tokens(("1-2", "della", "_"), (1, "di", "_"), (2, "la", "_"), ("2.1", "è", "_"))
    first = first[:-1] + tokens((3, "terra", "SpaceAfter=No"), (4, ".", "_"))
    (tmp_path / "a.conllu").write_text(
        f"# newdoc id = x\n# date = 1245\n# meta::author = Odo\n# sent_id = 1\n{first}"
        f"# text = Ego dedi\n{tokens((1, 'Ego', '_'), (2, 'dedi', '_'))}"
        f"# newdoc\n{tokens((1, 'Amen', '_')).rstrip()}",
        "utf8",
    )
    for path in (tmp_path, tmp_path / "a.conllu"):
        corpus = read_corpus(path)
        assert (corpus.ids, corpus.texts) == (["x", "a-2"], ["della terra. Ego dedi", "Amen"])
        assert corpus.years[0].tolist() == [1245, 1245]
        assert (corpus.labels("author"), "sent_id" in corpus.columns) == (["Odo", None], False)


def test_a_damaged_row_is_named(tmp_path):
    (tmp_path / "a.conllu").write_text("# sent_id = 1\n1 Ego ego PRON\n")
    with pytest.raises(ValueError, match="CoNLL-U: line 2"):
        read_corpus(tmp_path / "a.conllu")


def test_a_year_among_the_comments_dates_a_document(tmp_path):
    (tmp_path / "a.conllu").write_text("# newdoc\n# meta::year = 1300\n1\tdedi\n")
    assert read_corpus(tmp_path).years.tolist() == [[1300, 1300]]
