"""A browser, what a reader does on any page, and what a page asks of the workbench."""

import csv
import io
import json
import shutil
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!-- $data &amp;"
ROWS = "#results tbody tr"
# With these, one process shows page after page.
_LESS_WORK = [
    "--disable-gpu",
    "--disable-site-isolation-trials",
    "--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess",
]


@pytest.fixture(scope="package")
def context():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_LESS_WORK)
        yield browser.new_context(device_scale_factor=0.25)  # Fewer pixels are quicker to draw.


@pytest.fixture(scope="package")
def tab(context):
    return context.new_page()


@pytest.fixture
def page(tab):
    """It must raise no error, and ask for nothing but the page that it is on and its answers."""
    faults = []

    def check_request(request):
        home = tab.url.partition("?")[0]
        is_answer = home.startswith("http://127.0.0.1:") and request.url.startswith(f"{home}api/")
        if not (request.is_navigation_request() or is_answer):
            faults.append(request.url)

    handlers = {
        "pageerror": lambda error: faults.append(error),
        # The browser logs each question that the server refuses, and the page shows why.
        "console": lambda message: "status of 400" in message.text or faults.append(message.text),
        "request": check_request,
    }
    for event, handler in handlers.items():
        tab.on(event, handler)
    tab.set_viewport_size({"width": 1280, "height": 900})
    yield tab
    for event, handler in handlers.items():
        tab.remove_listener(event, handler)
    assert not faults


def settled(page):
    """Wait until the page shows the view of its address, with every answer that it asked for."""
    page.evaluate(
        """async () => {
          do await new Promise((resume) => setTimeout(resume, 15));
          while (document.querySelector(".waiting, [aria-busy]"));
        }"""
    )
    return page


def click(page, selector):
    page.locator(selector).first.click()
    return settled(page)


def cells(page, place, rows=ROWS):
    return page.locator(f"{rows} td:nth-child({place})").all_text_contents()


def saved(page, selector):
    with page.expect_download() as download:
        page.locator(selector).first.click()
    return download.value.path()


def saved_table(page, selector):
    content = saved(page, f"{selector} .save").read_bytes().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(content, newline="")))


def parallel_ids(page):
    return page.locator("#parallels td:first-child bdi").all_text_contents()


def send(url, path="/", body=None, token=True, **headers):
    address = urlsplit(url)
    connection = HTTPConnection(address.hostname, address.port)
    target = f"{path}?{address.query}" if token else path
    connection.request("GET" if body is None else "POST", target, body, headers)
    response = connection.getresponse()
    content = response.read().decode()
    connection.close()
    return response.status, content, response.headers


def ask(url, name, **question):
    status, content, _ = send(url, f"/api/{name}", json.dumps(question))
    assert status == 200, content
    return json.loads(content)
