"""The words in which editors write dates, in lower case and without accents."""

import re
import unicodedata

# A label is reduced to one symbol a token, so that its grammar can be written as patterns:
#   Y year    n number of one or two digits    o ordinal    R Roman numeral    D decade
#   M month or season    C century    F half, third or quarter    p part of a period
#   B before Christ    A anno Domini    ~ about    < before    > after    S old style
#   - hyphen    x range    / slash    | or, and    , comma    ( bracket    _ filler
# An underscore joins the words of a phrase.
_WORDS_BY_SYMBOL = {
    "~": """c ca cca cir circ circa circiter about around approx approximately abt um etwa gegen
        ungefahr vers environ env verso intorno hacia cerca omstreeks rond ok okolo kolem cirka
        zirka circum appr aprox approximativement aproximadamente approssimativamente roughly near
        toward towards or_so or_thereabouts ungef ung gg herum autour alentours environs attorno
        incirca alrededor volta cap_a cap_al cap_el omstr ongeveer omtrent omkring omkr noin asi kol
        priblizne korul kb ок около примерно прибл περι περιπου""",
    "<": """before bef pre ante by not_after not_later_than no_later_than or_earlier or_before
        in_or_before on_or_before vor nicht_nach spatestens oder_fruher av avant au_plus_tard
        prima_del prima_di entro antes abans voor fore prior_to earlier_than ou_avant non_post przed
        pred terminus_ante_quem taq до πριν προ""",
    ">": """after aft post since not_before not_earlier_than no_earlier_than or_later or_after
        in_or_after on_or_after nach nicht_vor fruhestens oder_spater ap apres au_plus_tot dopo ab
        seit ff onwards onward later_than ou_apres ou_plus_tard o_dopo non_ante a_partir_de efter
        despres depuis despues depois na po terminus_post_quem tpq после μετα""",
    "B": """bc b_c bce b_c_e v_chr vor_chr vor_christus v_u_z av_j_c av_jc avant_j_c a_c ac a_de_c
        a_chr a_chr_n p_n_e pr_n_l pr_kr до_н_э π_χ""",
    "A": """ad a_d ce c_e anno_domini n_chr nach_chr nach_christus u_z ap_j_c apr_j_c ap_jc apr_jc
        apres_j_c d_c dc d_de_c p_chr p_chr_n na_chr n_e n_l н_э μ_χ""",
    "C": """century centuries cent s saec saeculum saeculi sec secc secolo secoli siecle siecles
        siglo siglos seculo seculos segle jh jhd jhdt jhs jahrh jahrhundert jahrhunderts eeuw w wiek
        wieku stol stoleti в вв век века αι αιωνασ αιωνα""",
    "S": "v_s v_st o_s a_st anc_st ancien_style vieux_style old_style",
    "M": """spring summer autumn fall winter fruhjahr fruhling sommer herbst printemps ete automne
        hiver primavera estate autunno inverno verano otono invierno easter ostern paques pasqua
        pascua pascha paschae lent careme advent epiphany candlemas lichtmess chandeleur ascension
        himmelfahrt pentecote toussaint allerheiligen martinmas martini michaelis lammas whitsun
        pentecost pfingsten midsummer michaelmas christmas weihnachten noel janner hornung mrz mrt
        gener febrer marc maig juny juliol setembre desembre maj marts styczen stycznia luty lutego
        marzec marca kwiecien kwietnia maja czerwiec czerwca lipiec lipca sierpien sierpnia wrzesien
        wrzesnia pazdziernik pazdziernika listopad listopada grudzien grudnia leden ledna unor unora
        brezen brezna duben dubna kveten kvetna cerven cervna cervenec cervence srpen srpna zari
        rijen rijna listopadu prosinec prosince lednem unorem breznem dubnem kvetnem cervnem
        cervencem srpnem zarim rijnem listopadem prosincem""",
    "x": "to until till through bis a au al hasta tot",
    "|": "or and oder und o u od bzw ou et e y en vel aut i_e recte lub albo nebo eller или",
    "_": """the of in on from between year dated probably prob possibly perhaps anno am im den des
        der dem von zu zwischen jahr wohl wahrscheinlich vermutlich vielleicht le la l de du d annee
        entre probablement il del dal di tra fra el ano tussen van inter die mens mense r г гг год
        года το του τον shortly soon just kurz bald peu poco paulo kort sic but aux all dell della
        das jahre jahres annum por roku rok ar lundi mardi mercredi jeudi vendredi samedi dimanche
        montag dienstag mittwoch donnerstag freitag samstag sonntag n_s n_st nouv_st nouveau_style
        new_style monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu
        thur thurs fri sat sun at written composed issued geschrieben entstanden ecrit scritto""",
}
# These may also be cut to their first three letters or more.
_MONTHS = """january february march april may june july august september october november december
    janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
    januar februar marz maerz juni juli oktober dezember januari februari maart mei augustus augusti
    gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre dicembre
    enero febrero abril mayo junio julio septiembre setiembre octubre noviembre diciembre
    janeiro fevereiro marco maio junho julho setembro outubro novembro dezembro desember
    ianuarius ianuarii januarius januarii februarius februarii martius martii marcius marcii aprilis
    maius maii majus iunius iunii junius junii iulius iulii julius julii septembris octobris
    novembris decembris szeptember
    январь января февраль февраля марта апрель апреля маи мая июнь июня июль июля августа сентябрь
    сентября октябрь октября ноябрь ноября декабрь декабря
    ιανουαριοσ ιανουαριου φεβρουαριοσ φεβρουαριου μαρτιοσ μαρτιου απριλιοσ απριλιου μαιοσ μαιου
    ιουνιοσ ιουνιου ιουλιοσ ιουλιου αυγουστοσ αυγουστου σεπτεμβριοσ σεπτεμβριου οκτωβριοσ οκτωβριου
    νοεμβριοσ νοεμβριου δεκεμβριοσ δεκεμβριου"""
_THIRDS = (
    """early beginning start anfang anf beginn fruhes fruhen debut commencement inizio inizi
    principios comienzos inicio begin ineunte init pocz poczatek pocatek zacatek начало нач""",
    "mid middle mitte mi milieu mediados meados midden med medio середина сер",
    """late end ende spates spaten fin fine finales fines final eind einde ex exeunte koniec konec
    конец кон""",
)
_FRACTIONS = {
    2: """half halfte h moitie meta mitad metade helft pol polowa polowie polovina poloviny половина
        пол""",
    3: "drittel tiers terzo tercio треть",
    4: "quarter viertel quart quarto cuarto kwart cwierc ctvrtina четверть",
}
_ORDINALS = (
    """first erste erstes ersten premier premiere prima primo primera primer primeira eerste
    pierwsza prvni первая""",
    """second zweite zweites zweiten seconde deuxieme seconda secondo segunda segundo tweede druga
    druha вторая""",
    "third drittes dritten troisieme tercer derde",
    "fourth viertes vierten quatrieme",
    "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth", "thirteenth",
    "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth",
)  # fmt: skip
LAST = -1

#: Each word or phrase, with its symbol and its value.
WORDS: dict[str, tuple[str, int]] = {
    **{month[:n]: ("M", 0) for month in _MONTHS.split() for n in range(3, len(month) + 1)},
    **{word: (symbol, 0) for symbol, words in _WORDS_BY_SYMBOL.items() for word in words.split()},
    **{word: ("p", n) for n, words in enumerate(_THIRDS, 1) for word in words.split()},
    **{word: ("F", n) for n, words in _FRACTIONS.items() for word in words.split()},
    **{word: ("o", n) for n, words in enumerate(_ORDINALS, 1) for word in words.split()},
    **dict.fromkeys(["last", "letztes", "letzten", "dernier", "ultimo"], ("o", LAST)),
}

# How each month's names begin. They tell apart only the words of `_MONTHS`.
_MONTH_BEGINNINGS = (
    "[ij]an|gen|ene|янв|ιαν", "fe[bv]|фев|φεβ", "mar|maer|maar|мар|μαρ", "a[pvb]r|апр|απρ",
    "ma[yigj]|mei|ма[ия]|μαι", "[ij]un|juin|giu|июн|ιουν", "[ij]ul|juil|lug|июл|ιουλ",
    "aug|aou|ago|авг|αυγ", "se[pt]|sze|сен|σεπ", "o[ckt]t|out|окт|οκτ", "nov|ноя|νοε",
    "de[czs]|dic|дек|δεκ",
)  # fmt: skip
#: The number of the month that a word names.
MONTH_NUMBERS = {
    month[:n]: number
    for number, beginning in enumerate(map(re.compile, _MONTH_BEGINNINGS), 1)
    for month in filter(beginning.match, _MONTHS.split())
    for n in range(3, len(month) + 1)
    if WORDS[month[:n]][0] == "M" and beginning.match(month[:n])
}

_ROMAN = re.compile("m{0,2}(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4})")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}


def roman_value(word: str) -> int:
    """Return the value of a lower-case Roman numeral, or 0 if the word is not one."""
    if not _ROMAN.fullmatch(word):
        return 0
    digits = [_ROMAN_DIGITS[letter] for letter in word]
    return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=False))


def word_list(words: str) -> list[str]:
    """Split a list that is written as running text, which keeps long ones readable."""
    return words.split()


def plain(text: str) -> str:
    """Return the text in lower case, without accents or invisible characters."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
