from kalends._text.name_finder import NameFinder
from kalends._text.shingle_rules import word_rules


def test_names_are_the_words_that_usually_have_a_capital():
    texts = ["Et ego Ricardus et Petrus dedi", "Dedi et ego dedi et dedi dedi Petrus et et"]
    finder = NameFinder.learn(texts, word_rules())
    asked = ["Et Petrus et Willelmus Dedi terram", "", "et Ri-\n", "cardus Hugo"]
    assert finder.names_in(asked) == ["Petrus Willelmus", "", "Ri", "Hugo"]
    for same_case in str.lower, str.upper:
        assert NameFinder.learn(list(map(same_case, texts)), word_rules()) is None
