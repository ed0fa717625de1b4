"""What a reader does on any page."""

import csv
import io

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!-- $data &amp;"
ROWS = "#results tbody tr"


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
