import shutil

import pytest


@pytest.fixture(scope="package")
def context():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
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
