"""The web server, and what it refuses. It listens on this computer only, and serves no file."""

import logging
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
)
from werkzeug.serving import WSGIRequestHandler, make_server

from .._report.page import as_json, encoded
from .requests import Question

ADDRESS = "127.0.0.1"
MAX_REQUEST_BYTES = 32_000_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

# Each action answers with data, or with the bytes of a page.
Actions = Mapping[str, Callable[[Question], Any]]


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """A line for each keystroke would flood the terminal, and each would hold the token."""


class Server:
    """It takes a free port at once, and answers while `http.serve_forever` runs."""

    def __init__(self, page: bytes, actions: Actions) -> None:
        self._page, self._actions, self._token = page, actions, secrets.token_urlsafe(24)
        app = Flask(__name__, static_folder=None, template_folder=None)
        # Werkzeug cuts a body of unstated length off at its limit, so one more byte shows excess.
        app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES + 1
        app.before_request(self._admit)
        app.after_request(_with_headers)
        app.add_url_rule("/", view_func=self._show_page)
        app.add_url_rule("/api/<name>", view_func=self._answer, methods=["POST"])
        app.register_error_handler(Exception, _as_sentence)
        self.http = make_server(ADDRESS, 0, app, threaded=True, request_handler=_QuietHandler)
        self._host = f"{ADDRESS}:{self.http.server_port}"
        self.url = f"http://{self._host}/?token={self._token}"

    def _admit(self) -> None:
        # Another site can point its own name at this address, but its requests carry that name.
        if request.headers.get("Host") != self._host:
            raise Forbidden(f"Kalends answers only at {self._host}.")
        if not secrets.compare_digest(encoded(request.args.get("token", "")), self._token.encode()):
            raise Forbidden("Use the whole address that Kalends printed, with its token.")

    def _show_page(self) -> Response:
        return Response(self._page, mimetype="text/html")

    def _answer(self, name: str) -> Response:
        if name not in self._actions:
            raise NotFound
        if len(request.get_data()) > MAX_REQUEST_BYTES:
            raise RequestEntityTooLarge
        try:
            fields = request.get_json(force=True)
        except (BadRequest, RecursionError):
            fields = None
        answer = self._actions[name](Question(fields))
        if isinstance(answer, bytes):
            return Response(answer, mimetype="application/octet-stream")
        return Response(encoded(as_json(answer)), mimetype="application/json")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _as_sentence(error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        status, sentence = (
            413,
            f"The workbench takes at most {MAX_REQUEST_BYTES // 10**6} MB at once.",
        )
    elif isinstance(error, HTTPException):
        status, sentence = error.code or 500, error.description or ""
    elif isinstance(error, ValueError):
        status, sentence = 400, str(error)
    elif isinstance(error, MemoryError):
        status, sentence = 500, "This computer has too little memory for that."
    else:
        logging.getLogger("kalends").error("The workbench failed.", exc_info=error)
        status, sentence = 500, "Kalends failed. The terminal has the details."
    return Response(encoded(sentence), status, mimetype="text/plain")
