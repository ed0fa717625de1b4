"""The ways in which editors say that a document has no date."""

import re

# An underscore stands for any spaces and points. These may come before an editor's own guess.
_MARKS = """n_d s_d s_a o_d o_j s_f z_d z_j s_l_n_d s_l_s_d o_o_o_j o_o_u_j u_a b_d b_r б_д б_г χ_χ
    undated no_date not_dated no_year without_date unknown date_unknown unknown_date year_unknown
    not_known date_not_known date_of_publication_not_identified
    sine_dato sine_data sine_die sine_anno sans_date non_datee non_date date_inconnue inconnue
    inconnu undatiert undat nicht_datiert ohne_datum ohne_jahr kein_datum datum_unbekannt unbekannt
    keine_angabe senza_data non_datato data_sconosciuta sin_fecha fecha_desconocida sem_data
    sense_data ongedateerd zonder_datum zonder_jaar onbekend odaterad udateret bez_daty bez_data
    nedatovano без_даты"""
# What programs and databases put in an empty cell.
_BLANKS = ["", "na", "nan", "none", "null", "99999999", "xxxx", "xxxxxx", "xxxxxxxx", "uuuu"]

_WHOLE_LABELS = frozenset([*_BLANKS, *_MARKS.replace("_", "").split()])
_MARK = "|".join(sorted(_MARKS.split(), key=len, reverse=True)).replace("_", "[., ]+")
_UNKNOWN_END = rf"^(?:{_MARK})\.?(?=[-–/]\d)|(?<=\d[-–/])(?:{_MARK})\.?$"
_OPENING_MARK = rf"^[(\[]?(?:{_MARK})\b\.?[)\]]?[,:;]? ?"


def is_undated(label: str) -> bool:
    """Tell whether a plain label says no more than that there is no date."""
    letters = re.sub(r"[-–—\s.,?/()\[\]]|^#(?=n/a)|(?<=9\.)0$", "", label)
    return letters in _WHOLE_LABELS


def without_undated_mark(label: str) -> str:
    """Return the editor's guess in "n.d. [c. 1250]", and "?-1250" for "unknown-1250"."""
    return re.sub(_OPENING_MARK, "", re.sub(_UNKNOWN_END, "?", label))
