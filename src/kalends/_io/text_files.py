"""Turn the bytes of a file into text."""

import io
import re
from pathlib import Path

from .compression import is_compressed, unpacking, unpacking_error
from .table_size import check_expansion

_USUAL_ENCODINGS = [
    *["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *[f"cp{page}" for page in range(1250, 1258)],
]
_ENCODINGS = [
    *_USUAL_ENCODINGS,
    *[f"iso8859-{part}" for part in (2, 5, 6, 7)],
    *[f"cp{page}" for page in (720, 737, 850, 852, 855, 857, 862, 866, 874)],
    *["mac-roman", "mac-latin2", "mac-greek", "mac-cyrillic", "koi8-r", "koi8-u"],
    *["gb18030", "big5", "cp932", "euc_jp", "euc_kr"],
]
# A few words in one of these encodings get 0.1 or more, and those in another mostly get less.
_LEAST_CONFIDENCE = 0.06
# Fewer different bytes outside ASCII fit some code page by chance: "à è" is good Russian in one.
_LEAST_SIGNS = 3
_JUDGED_BYTES = 1 << 14
# The detector judges by the first 16 KB that it is shown, and ASCII tells it nothing. So a long run
# of ASCII is cut down to its two ends.
_LONG_ASCII_RUN = re.compile(rb"(?<![\x01-\x7f])([\x01-\x7f]{100})[\x01-\x7f]+([\x01-\x7f]{100})")
_UNPACKING_STEP_BYTES = 1 << 20


def read_text(path: Path, encoding: str | None) -> tuple[str, dict[str, str]]:
    """Return a file's text with plain line ends, and its entry for `Table.encodings`."""
    import chardet

    data = _unpack(path) if is_compressed(path) else path.read_bytes()
    code_pages = {}
    if not encoding:
        shown = _LONG_ASCII_RUN.sub(rb"\1\2", data)
        # Terminal codes and DOS's end-of-file mark make a short text look binary to the detector.
        shown = shown.replace(b"\x1a", b" ").replace(b"\x1b", b" ")
        has_signs = sum(byte > 127 for byte in set(shown[:_JUDGED_BYTES])) >= _LEAST_SIGNS
        possible = _ENCODINGS if has_signs else _USUAL_ENCODINGS
        found = chardet.detect(shown, max_bytes=len(shown) + 1, include_encodings=possible)
        encoding = found["encoding"]
        if encoding is None:
            raise ValueError(f"{path.name} is not text, or needs the encoding option.")
        if not data.isascii() and not encoding.lower().startswith("utf"):
            _refuse_damaged_utf8(path, data)
            # An accent or two give no confidence, and are taken if they are Western European.
            is_doubtful = not has_signs or found["confidence"] < _LEAST_CONFIDENCE
            if is_doubtful and data.decode(encoding, "replace") != data.decode("cp1252", "replace"):
                raise ValueError(
                    f"{path.name} is in an encoding that cannot be told. Name it, such as cp1252, "
                    "with the encoding option, or save the file as UTF-8."
                )
            code_pages[path.name] = encoding
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ValueError(
            f"There is no encoding {encoding!r}; name one such as cp1252 with the encoding option."
        ) from None
    except UnicodeDecodeError as error:
        raise _undecodable(path, encoding, error) from None
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.removeprefix("\ufeff"), code_pages


def _unpack(path: Path) -> bytes:
    """Unpack in steps, because the size that a compressed file states cannot be trusted."""
    data = io.BytesIO()
    with path.open("rb") as stored, unpacking(stored, path) as file:
        while step := file.read(_UNPACKING_STEP_BYTES):
            data.write(step)
            try:
                check_expansion(path, data.tell())
            except ValueError as error:
                raise unpacking_error(path, error) from None
    return data.getvalue()


def _refuse_damaged_utf8(path: Path, data: bytes) -> None:
    """Refuse UTF-8 with stray bytes, since any code page would garble all its other letters."""
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        sound = data.decode("utf-8", "ignore")
        n_sound_letters = len(sound) - len(sound.encode("ascii", "ignore"))
        n_stray_bytes = len(data) - len(sound.encode())
        if n_sound_letters >= n_stray_bytes:
            raise _undecodable(path, "utf-8", error) from None


def _undecodable(path: Path, encoding: str, error: UnicodeDecodeError) -> ValueError:
    before = error.object[: error.start].decode(encoding, "replace").split("\n")
    return ValueError(
        f"{path.name} cannot be read as {encoding}: line {len(before)} has a stray byte after "
        f"{before[-1][-20:]!r}. Correct it, or name another encoding with the encoding option."
    )
