"""Put the page's markup, style, scripts and data into one file."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import Any

_SCRIPTS = (
    "elements.js",
    "axes.js",
    "charts.js",
    "map.js",
    "table.js",
    "phrases.js",
    "document.js",
    "overview.js",
)


def render_page(title: str, data: dict[str, Any]) -> bytes:
    style = _resource("page.css")
    script = "\n".join(['"use strict";', *map(_resource, _SCRIPTS)])
    packed = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    page = Template(_resource("page.html")).substitute(
        title=html.escape(title),
        # The browser then runs only this script, and fetches nothing.
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}",
        style=style,
        script=script,
        # Without a "<", no text can end the element that holds the data.
        data=packed.replace("<", "\\u003c"),
    )
    # Half a surrogate pair becomes one "?", which leaves the highlights in place.
    return page.encode("utf-8", "replace")


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
