import kalends

STONES = {
    "dis manibus Iulia vixit annos XXV menses III coniugi bene merenti": (1, 300),
    "dis manibus Flavia vixit annos XL menses III filiae dulcissimae": (101, 200),
    "hic requiescit in pace Petrus depositus sub die": (450, 550),
    "hic requiescit in pace Paulus famulus dei": (500, 600),
    "Gaius Norbanus praetor viam fecit": (-50, 50),
}


def explain(text):
    return kalends.Dater().fit(list(STONES), list(STONES.values())).explain(text)


def test_a_phrase_is_attested_by_the_recorded_ranges():
    phrases = explain("dis manibus coniugi bene merenti praetor viam fecit in pace").phrases
    assert len(phrases) > 1
    for phrase in phrases:
        firsts, lasts = zip(*(x for text, x in STONES.items() if phrase.text in text), strict=True)
        assert (phrase.earliest, phrase.latest) == (min(firsts), max(lasts))


def test_different_numerals_are_not_shared_wording():
    parallels = explain("Cornelia vixit annos xxv menses III").parallels
    shared = {each.id: {passage.text for passage in each.passages} for each in parallels}
    assert shared[0] == {"vixit annos xxv menses III"}
    assert shared[1] == {"vixit annos", "menses III"}
