import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from gitbench.api.report import dossier
from gitbench.reports.html import page
from tests.reports import report_browser
from tests.reports.report_ledgers import SHOWN

pytestmark = pytest.mark.skipif(
    not (report_browser.CHROMIUM and report_browser.DRIVER), reason="needs chromium on PATH"
)


@pytest.fixture(scope="module")
def browser():
    with report_browser.start() as browser:
        yield browser


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a ledger's page. Any script error or breach of the page's policy fails the test."""

    def open_page(ledger, ref=None, fragment="", **screen):
        file = tmp_path / "page.html"
        file.write_bytes(page(dossier(ref, repo=ledger.path)).encode())
        report_browser.emulate(browser, **screen)
        browser.get(file.as_uri() + fragment)
        return lambda selector: browser.find_elements(By.CSS_SELECTOR, selector)

    yield open_page
    assert browser.get_log("browser") == []


def test_flips_are_filtered_by_words_change_and_tag(visit, book):
    find = visit(book)
    [search], [status], [more] = find("#lead input"), find("#lead .more span"), find("#lead button")
    change, tag = map(Select, find("#lead select"))
    assert status.text == "Showing 5 of 72"
    more.click()
    more.click()
    assert (len(find("#lead .rows > li")), more.is_displayed()) == (72, False)
    search.send_keys("PLUS 169")
    assert [each.text for each in find("#lead .prompt")] == ["What is 69 plus 169 ?"]
    search.send_keys("x")
    assert status.text == "Nothing matches"
    search.send_keys("\b" * 9)
    change.select_by_value("better")
    assert status.text == "Showing 2 of 2"
    tag.select_by_value("even")
    assert status.text == "Nothing matches"
    tag.select_by_value("odd")
    assert [each.text for each in find("#lead .change")] == ["better"] * 2


def test_a_link_opens_an_attempt_with_filters_of_its_own(visit, book, browser):
    anchor = f"#r-{book.commits['inconclusive']}"
    find = visit(book, fragment=anchor)
    [status] = WebDriverWait(browser, 30).until(lambda _: find(f"{anchor} .more span"))
    assert status.text == "Showing 3 of 14"


def test_the_verdict_and_first_flips_need_no_script(visit, book):
    find = visit(book, script=False)
    assert find("h1")[0].text.startswith("Regressed")
    assert "-0.340" in find("#lead .facts")[0].text
    assert [each.text for each in find("#lead .reply")[:2]] == ["100", "0"]
    assert "The rest need JavaScript" in find("#lead")[0].text and not find("input")


def test_markup_stays_text_in_rows_from_the_page_and_from_the_script(visit, hostile, browser):
    find = visit(hostile)
    find("#lead button")[0].click()
    replies = [each.get_property("textContent") for each in find("#lead .side + .side .reply")]
    assert replies == [SHOWN] * 8
    assert browser.title.startswith("REGRESSED: <img")
    assert not find("img, [onerror]") and len(find("script:not([type])")) == 1


def test_nothing_is_wider_than_a_phone(visit, book, hostile, wordy, browser):
    for ledger in (book, hostile, wordy):
        visit(ledger, width=375)
        spill = browser.execute_script(
            """for (const each of document.querySelectorAll("details")) each.open = true;
            return document.documentElement.scrollWidth - document.documentElement.clientWidth"""
        )
        assert spill == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_colour_of_text_can_be_read(visit, book, browser, scheme):
    visit(book, scheme=scheme)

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
    body, asked = page(dossier(repo=hostile.path)).encode(), []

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
