from kalends import read_corpus

BOOK = """\ufeff######OpenITI#

#META# 011.AuthorDIED\t:: 310
#META#Header#End#

### |EDITOR|
# مقدمة المحقق
### | باب التجارة
### $ @P02 خرج التاجر سنة @YD300 ms001
~~من PageV01P002 المدينة
#~:category:
# $RWY$ قال @MATN@ شطر %~% وشطر Milestone300
"""


def test_a_folder_of_books_without_endings(tmp_path):
    name = "0310Tabari.Tarikh.Shamela0009783-ara1"
    (tmp_path / name).write_text(BOOK, "utf8")
    (tmp_path / f"{name}.yml").write_text("00#VERS#LENGTH###: 9")
    (tmp_path / "0500Fulan.Kitab.JK001-ara1.completed").write_text(BOOK, "utf8")
    (tmp_path / "Makefile").write_text("all:")
    corpus = read_corpus(tmp_path)
    assert corpus.ids == [name, "0500Fulan.Kitab.JK001-ara1"]
    assert corpus.texts == ["خرج التاجر سنة من المدينة\nقال شطر وشطر"] * 2
    assert corpus.labels("author") == ["0310Tabari", "0500Fulan"]
    assert corpus.columns["died_ah"] == [310, 500]
    assert corpus.left_out_markup[0]["### |"] == 2
    assert read_corpus(tmp_path / name).texts == corpus.texts[:1]
