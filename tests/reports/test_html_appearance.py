"""The HTML report on a phone, in the dark, without script and served. Chromium emulates these."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.reports import report_browser
from tests.reports.page_ledgers import QUESTION
from tests.reports.report_browser import Reader, page_file

pytestmark = report_browser.needs("chromium")


@pytest.fixture(scope="module")
def browser():
    with report_browser.start("chromium") as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a ledger's page. Any script error or breach of the page's policy fails the test."""

    def open_page(ledger, **screen):
        report_browser.emulate(browser, **screen)
        return Reader(browser, ledger, script=screen.get("script", True))

    yield open_page
    assert browser.get_log("browser") == []


def test_the_standing_verdict_and_first_flips_need_no_script(visit, shootout):
    reader = visit(shootout, script=False)
    shown = reader.one("main").text
    assert reader.one(".tally").text == "1 fail" and "-25.1 points" in shown
    assert QUESTION in shown and "The answer is 0." in shown and "Thinking was removed" in shown
    assert "The rest need JavaScript" in shown and not reader.all("input, button")


def test_nothing_is_wider_than_a_phone(visit, shootout, hostile, wordy, browser):
    for ledger in (shootout, hostile, wordy):
        visit(ledger, width=375)
        spill = browser.execute_script(
            """for (const each of document.querySelectorAll("details")) each.open = true;
            return document.documentElement.scrollWidth - document.documentElement.clientWidth"""
        )
        assert spill == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_colour_of_text_can_be_read(visit, hostile, browser, scheme):
    visit(hostile, scheme=scheme)

    def luminance(name):
        script = "return getComputedStyle(document.body).getPropertyValue(arguments[0])"
        channels = bytes.fromhex(browser.execute_script(script, f"--{name}")[1:])
        linear = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in channels)
        return sum(map(float.__mul__, (0.2126, 0.7152, 0.0722), linear))

    grounds = list(map(luminance, ("page", "card", "well")))
    assert (max(grounds) < 0.1) == (scheme == "dark")
    for ink in map(luminance, ("ink", "soft", "link", "good", "bad", "unsure")):
        assert min((max(ink, g) + 0.05) / (min(ink, g) + 0.05) for g in grounds) >= 4.5


def test_a_served_page_asks_for_nothing_else(hostile, browser):
    body, asked = page_file(hostile.path).read_bytes(), []

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            report_browser.emulate(browser)
            browser.get(f"http://127.0.0.1:{server.server_port}/")
            assert browser.get_log("browser") == []
            fetch = "fetch('/more').then(() => 'sent', () => 'blocked').then(arguments[0])"
            assert browser.execute_async_script(fetch) == "blocked"
            assert "Content Security Policy" in browser.get_log("browser")[0]["message"]
        finally:
            server.shutdown()
    assert asked == ["/"]
