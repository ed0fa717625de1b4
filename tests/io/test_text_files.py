import pytest
from corpus_files import as_csv


@pytest.mark.parametrize("word", ["città", "été", "Æthelred", "“quoted”", "£5", "cœur", "1230–40"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("padding", [1, 4000])
def test_a_single_accent_comes_out_right_wherever_it_is(read, word, encoding, padding):
    formula = "Sciant presentes et futuri quod ego dedi et concessi et hac carta mea confirmavi "
    text = formula * padding + f"Leo episcopus {word} servus servorum Dei"
    assert read(f"id,text\n1,{text}\n".encode(encoding)).texts == [text]


def test_named_encoding(read):
    content = "text\nTřebíč\n".encode("cp1250")
    assert read(content, encoding="cp1250").texts == ["Třebíč"]
    with pytest.raises(ValueError, match="cannot be read as utf-8"):
        read(content, encoding="utf-8")


def test_greek_code_page(read):
    text = "Ομολογώ ότι έλαβα παρά σου την τιμήν του αγρού"
    corpus = read(f"id,text\n1,{text}\n".encode("cp1253"))
    assert (corpus.texts, corpus.encodings) == ([text], {"corpus.csv": "Windows-1253"})
    assert not read(f"id,text\n1,{text}\n").encodings


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["a\x1bb", "été\x1b"])
def test_an_escape_character_is_text(read, text, encoding):
    assert read(f"id,text\n1,{text}\n".encode(encoding)).texts == [text]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Já Oldřich z Rožmberka vyznávám tímto listem přede všemi, ktož jej uzří"),
        ("cp1250", "My, Władysław, z łaski Bożej król, oznajmujemy wszystkim, którzy to ujrzą"),
        ("cp1251", "Се яз, князь великий, пожаловал есмь игумена с братьею"),
        ("koi8-r", "Се яз, князь великий, пожаловал есмь игумена с братьею"),
        ("cp866", "Се яз, князь великий, пожаловал есмь игумена с братьею"),
        ("mac-roman", "Heute früh schenkte der Fürst dem Kloster größere Äcker"),
        ("cp850", "Ce matin le vieux prince a donné à l'abbaye sa forêt et ses prés"),
        ("cp852", "My, Władysław, z łaski Bożej król, oznajmujemy wszystkim, którzy to ujrzą"),
        ("cp737", "Ο βασιλιάς έδωσε στο μοναστήρι τη γη"),
        ("iso8859-6", "هذا ما اشترى فلان بن فلان من الدار التي في المدينة"),
        ("euc-kr", "오늘 아침 늙은 왕은 수도원에 땅과 사람들을 주었다"),
        ("cp1254", "Bu mektubu gören herkes bilsin ki bağımı kardeşime bağışladım"),
        ("cp1255", "אנחנו העדים החתומים מטה מעידים על הדברים האלה"),
        ("cp1256", "هذا ما اشترى فلان بن فلان من الدار التي في المدينة"),
        ("gb18030", "立卖地契人今将自己的土地一段卖与他人为业"),
        ("cp932", "この土地を永代にわたって売り渡すことを証明します"),
    ],
)
@pytest.mark.parametrize("n_rows_before", [0, 2000])
def test_code_pages(read, encoding, text, n_rows_before):
    rows = [["text"], *[["Sciant presentes et futuri"]] * n_rows_before, [text]]
    assert read(as_csv(rows).encode(encoding)).texts[-1] == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", "la città è bella"), ("kz1048", "ӘҒҚ ҢӨҰ ҮҺІ")],
)
def test_an_encoding_that_cannot_be_told_is_asked_for(read, encoding, text):
    content = f"text\n{text}\n".encode(encoding)
    with pytest.raises(ValueError, match="with the encoding option"):
        read(content)
    assert read(content, encoding=encoding).texts == [text]


def test_a_stray_byte_garbles_nothing(read):
    content = "text\névêque de Châlons\n".encode() + b"caf\xe9\n"
    with pytest.raises(ValueError, match="utf-8: line 3 has a stray byte after 'caf'"):
        read(content)
