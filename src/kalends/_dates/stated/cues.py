"""The words around a year, which show that it is one, and whose it is.

The patterns are for small letters without accents, with u for v, i for j and e for ae. Every word
has a space on each side. They are compiled on first use, which spares a command that needs few.
"""


def _any(words: str) -> str:
    """One of some words or phrases, in which an underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _within(n_words: int) -> str:
    """The end of the line, after at most so many words."""
    return rf" (?:\S+ ){{0,{n_words}}}$"


_YEAR = _any(r"""an+o ao l_an lan l_annee ye[ae]?re? yeer [iy]a[ah]?re?s?""")
_LORD = _any(r"""domi?ni dni dom dominic\w+ dei [ck]h?risti xpi uerbi gra[ct]ie salutis
    natiuit\w+ pas+ione? trabea\w+ uirgin\w+ redemp\w+ reparate gras?ce salut se?ign[eo]?u?r
    lorde?s? christe? herr?e?n heils""")
_ERA = _any(rf"""[iy]n[ck]a(?:rn|m|r)a[ct]\w* a_natiuitate a_partu_uirginis a_[ck]h?risto_nato
    (?:an+[oi]|annus|annis|ao|an|lan|ye[ae]?re?s?|[iy]a[ah]?re?)(?:_\S+){{0,3}}_{_LORD}
    ge?[bp][uiyeo]{{1,2}}r[dt]+h?e?n? godes_[bg]\w+ bor[dt]+h?e?_(?:[ck]h?risti|godes|u?nses)
    mil+i[ae]i?res?
    ge[bp]or[ne]+_w[ae]\w+ man_(?:t?z|cz)[ae]h?l+e?te?""")
_MONTH = _any(r"""ian(?:uar\w*|uier|ner)? f[ea][bu](?:ruar\w*|rier|er)? mar(?:[ct]i\w+|che?|s|z)?
    merz\w* a[pu]r(?:il\w*)? ma[iy](?:[ieo]|as|en)? iu[in]n?(?:[ieoy]|i[io]|ias|g)? iuil+et
    iul(?:[iy]e?|i[io]|ias)? aug(?:ust\w*)? aou?s?t (?:sept?|o[ck]t|nou|de[cz])(?:[eo]m?b\w*)?""")
# The vernacular verbs are common in any prose, so they count only with the next word of a formula.
_DONE = _any(r"""a[ck]t(?:um|a) datum fact(?:um|a) script(?:um|a) gest(?:um|a)
    data?(?:(?=_$)|_(?:est|fuit|apud|an+o|die|per|sub|mense|pridie|[kc]al\w*|id\w*|non\w*|[xui]+))
    (?:f(?:ai|e)[ct]+e?[sz]?|d[ou]n+e+[sz]?|pas+e+s?)_(?:a|au|et|le|ce|l_an|lan|en_l_?an|so[uz]\w+)
    fu(?:t|rent)?_(?:f(?:ai|e)[ct]+e?[sz]?|d[ou]n+e+[sz]?)
    (?:g[iey]u[eiy]n|y[oe]uen|wr[iey]t+[eiy]n|dated|done)_(?:at+e?|[uv]nder|this|the)
    (?:indenture|agreement|deed|charter)_made wi[ct]nes+e?_(?:whereof|my|our)
    (?:ge)?g[ea]ben?_(?:c?zu\w?|ze|to|am|an|ist|war[dt]|den|und\w*)
    (?:ge|be)sc?h[ea]c?h(?:en)?_(?:c?zu\w?|ze|ist|und\w*|d[ao]|nach)""")
_MEASURE = _any(r"""sol(?:id\w+|s|z)? libr\w+ lib liures? denar\w+ deniers? marc(?:[aih]s?|arum|has)
    mar[kc]e?s? flor[ei]n\w* gulde?\w* pfun[dt]\w* phun[dt]\w* pfen\w+ s?c?hil+ing\w* t?h?aler
    poundes? pounds? dollars? francs? e[s]?cus ducat\w* kronen modi\w+ iuger\w+ mans[io]s? acr[ae]s
    arpen\w+ ped(?:es|um) pas+u\w+ feet miles men milit[eu]\w+ homin[eu]\w+ hommes mann
    porc[io]s? oues anguil+\w+ aure[io]s? bi[sz]ant\w+ million\w* copies""")

# An era's name before or after a number shows that it is a year.
ERA_BEFORE = rf" {_ERA}{_within(7)}| (?:a d|ad dni) $"
ERA_NEXT = rf" (?:{_ERA}|{_ERA} {_LORD}) (?:an+[oi]s? )?$"
ERA_AFTER = (
    rf" (?:an+o |[iy]a[ah]?re?n? )?(?:(?:ab?|nach|post) (?:\S+ )?)?(?:{_ERA}|{_LORD} {_ERA}"
    r"|a d|n chr) "
)
YEAR_BEFORE = rf" {_YEAR} (?:(?:uero|autem|igitur|uidelicet|scilicet|etc|of) )?$"
ANNO = r" (?:an+o|ao) (?:\S+ )?$"
YEAR_AFTER = r" (?:an+o|[iy]a[ah]?re?|mense|indi[ct]+\w*) "
DAY_BEFORE = (
    rf" {_MONTH} (?:(?:the )?\d\d?(?:st|nd|r?d|th)? |de |of )?$| [0-3]?\d (?:0?\d|1[0-2]|[iux]+) $"
)
IN_DATELINE = rf" (?:{_MONTH}|\d+\w*|[iux]+|am|den|d|le|ce|the|of|de|st) "
PREPOSITION = r" (?:on|in|by|from|since|en|im|uom|seit|bis|depuis|des) "
# The Spanish era began in 38 BC.
SPANISH_ERA, SPANISH_ERA_LEAD = r" h?era $", 38

# The verb of a dating clause. The place and the day may stand between it and the year.
DONE_NEAR, DONE_BEFORE = (f" {_DONE}{_within(n)}" for n in (2, 24))

# An amount, a length of time, or a year of another era.
NO_YEAR_BEFORE = (
    " "
    + _any(rf"""{_MEASURE} ann[oi]s annorum etatis aged? no nr numero page? fol
        (?:omni|quo\w+|unoquoque|singulo|pro|per|e[au]\w+|a|chas?c?[uq]\w+|par|[iy]ede\w)_{_YEAR}
        (?:mundi|urbis|urbe_condita|hegire|hegira|hiira|world|monde|welt|diocletiani|martyrum)""")
    + " $"
)
NO_YEAR_AFTER = (
    " "
    + _any(rf"""{_MEASURE} annos annorum years b_c bce? u_chr uor_chr\w* au_i_c auant_i\w*
        ante_christum ab_urbe a_creatione a_mundi of_the_(?:world|hegira)""")
    + " "
)
# A number just before one of these is its own, and no part of the year.
COUNTED = (
    " "
    + _any(rf"""{_MEASURE} [kc]a?l(?:end(?:as|arum)?)? id(?:us|uum)? non(?:as|arum)?
        die_(?:mensis|{_MONTH}) mensis_{_MONTH} tage?s? daye? iours?""")
    + " "
)
ARTICLES = frozenset(["dem", "den", "am", "im"])

# The year of another act or event, or the end of a term.
ANOTHERS = (
    " "
    + _any(r"""sub_dat[ao] de_dat[ao] (?:cuius|quarum|quorum)_dat\w+ be[ae]?r[iy]n?ge?_date
        (?:which|that)_(?:was|were|is)_dated en_date de_la_date des_datum datiert natus nata born
        geboren nee?_(?:le|en)""")
    + f"(?P<event>{_within(12)})"
    + "| "
    + _any(r"""until+ u?ntyl+ till usque_(?:ad|in) bis_(?:zu\w?|auf|uf+) iusqu\w* since seit
        depuis""")
    + f"(?P<term>{_within(8)})"
)
# An act that recites another opens the quotation so, and afterwards speaks again.
QUOTATION = (
    " "
    + _any(r"""in_hec_uerba (?:cuius|quarum|quorum)_(?:\S+_)?tenor tenor\w*_(?:talis|sequi\w+)
        sub_hac_forma de_uerbo_ad_uerbum in_these_wordes? in_these_words la_teneur mot_a_mot
        wort_(?:ze|zu|czu)_worte?""")
    + " "
)
RESUMPTION = (
    " " + _any(r"datum data teste_me teste_rege nos_(?:autem|igitur|uero) giuen donne geben") + " "
)
