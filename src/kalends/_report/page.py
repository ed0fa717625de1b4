"""Put the page's markup, style, scripts and data into one file."""

import base64
import hashlib
import html
import json
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

_STYLES = ("page", "tables", "charts", "case", "gaps", "decisions", "print")
# In the order in which they run. They share one scope.
_SCRIPTS = (
    *("elements", "source", "links", "spelling", "saving", "tables", "offsets", "text", "editor"),
    *("axes", "charts", "places", "distribution", "along", "colors", "tree"),
    *("question", "verdict", "limits", "catalogue", "footnote", "phrases", "parallels"),
    *("arguments", "tools", "gaps", "decisions", "case_layout", "case"),
    *("overview", "documents", "concordance", "map", "checks", "reuse", "about", "main"),
)


def render_page(title: str, data: dict[str, Any]) -> bytes:
    style, script = _joined(_STYLES, "css"), '"use strict";\n' + _joined(_SCRIPTS, "js")
    # The browser then runs only this script, and fetches nothing but the workbench's answers.
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    page = Template(_joined(("page",), "html")).substitute(
        title=html.escape(title),
        policy=policy + ("; connect-src 'self'" if data["mode"] == "workbench" else ""),
        style=style,
        script=script,
        # Without a "<", no text can end the element that holds the data.
        data=as_json(data).replace("<", "\\u003c"),
    )
    return encoded(page)


def as_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def encoded(text: str) -> bytes:
    """Half a surrogate pair becomes one "?", which leaves the highlights in place."""
    return text.encode("utf-8", "replace")


@cache
def _joined(names: tuple[str, ...], suffix: str) -> str:
    folder = files(__package__) / "web"
    return "\n".join((folder / f"{name}.{suffix}").read_text(encoding="utf-8") for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
