"""Fuzz the parser of Leiden notation. See docs/development.md."""

import sys

import atheris

with atheris.instrument_imports(include=["kalends._text.leiden", "kalends._text.notation"]):
    from kalends._text import leiden, notation
from kalends._text.shingle_rules import GAP

PIECES = [*"[]()<>{}=/|-.?!$&+# \n\t036abcA…\u0323\u2024", "[[", "]]", "---", "ca.", "(sic)", "⟦"]
PIECES += ["1", "\n2.-", "[.?]", "(hand 2)", "vac.", "lost.2lin", "Traces 2 lines"]


def check(data: bytes) -> None:
    if data[:1] < b"\x20":
        text = data.decode(errors="replace").replace(GAP, "").replace(notation.FILLER, "")
    else:
        text = "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
    roles = leiden.roles_of(text)
    assert len(roles) == len(text)
    assert all(text[place] in "[]" for place in leiden.unbalanced(text))

    done = 0
    for gap in leiden.gaps_of(text):
        assert done <= gap.start < gap.end <= len(text)
        assert gap.length is None or gap.length > 0
        done = gap.end

    for restored in (False, True):
        first, aligned, last = notation.read(["[a", text, "b]"], "leiden", restored, aligned=True)
        (compact,) = notation.read([text], "leiden", restored)
        assert aligned.replace(notation.FILLER, "") == compact
        assert (first[-1], last[0]) == ("a", "b")
        # No letter is invented, and none that survives is lost.
        for old, new, role in zip(text, aligned, roles, strict=True):
            assert new == old if not role else new in (old, GAP, notation.FILLER)


atheris.Setup(sys.argv, check)
atheris.Fuzz()
