from kalends._labels.style.style_tokens import TokenRules


def tokens_of(*texts):
    found = TokenRules().read(list(texts))
    return [[found.types[n] for n in found.sequence[found.texts == t]] for t in range(len(texts))]


def test_tokens_are_words_and_marks():
    first, empty, last = tokens_of("Well, it's 12 well-known men.", "", "日本。")
    assert " ".join(first) == "well , it ' s 0 well - known men ."
    assert (empty, last) == ([], ["日", "本", "。"])


def test_a_printers_choices_change_no_token():
    variants = "“It’s ﬁne—or so…”", "'It's fine -- or so...'", "« It's fi-\nne – or so… »"
    first, *others = tokens_of(*variants)
    assert others == [first, first]
