"""The HTML report's script, in Chromium and in Firefox."""

import random

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from tests.reports import report_browser
from tests.reports.page_ledgers import NEEDLE
from tests.reports.report_browser import Reader
from tests.reports.report_ledgers import SHOWN

BROWSERS = [pytest.param(n, marks=report_browser.needs(n)) for n in report_browser.PROGRAMS]
IDS = "#lead .about b"


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with report_browser.start(request.param) as browser:
        yield browser
        if request.param == "chromium":  # Firefox's driver keeps no log.
            assert browser.get_log("browser") == []


def test_search_covers_the_middle_of_every_reply_and_prompt(browser, shootout):
    reader = Reader(browser, shootout)
    reader.sees("Showing 5 of 61.")
    reader.one("#lead .more").click()
    reader.sees("Showing 25 of 61.")
    search = reader.one("#lead input")
    search.send_keys(NEEDLE.upper())
    reader.sees("Showing 2 of 2.")
    assert reader.texts("#lead mark") == [NEEDLE] * 2
    reader.one("#lead .wider").click()
    reader.sees("Showing 3 of 3.")
    assert reader.texts(IDS) == ["p0000", "p0001", "p0150"]
    search.send_keys(" okapi")
    reader.sees("Showing 1 of 1.")
    assert reader.one("#lead .prompt mark").is_displayed()
    search.send_keys("(")
    reader.sees("Nothing on this page matches.")


def test_a_long_reply_opens_whole_with_what_differs_marked(browser, shootout):
    reader = Reader(browser, shootout, f"#{shootout.commits[-1][:10]}?probe=p0001")
    reader.sees("Showing 1 of 1.")
    assert reader.texts("#lead del") == ["slowly", "102"]
    assert reader.texts("#lead ins") == [NEEDLE, "0"]
    reply = reader.one("#lead .reply")
    assert reply.get_property("scrollTop") > 0
    reader.one("#lead .expand").click()
    assert reply.get_property("scrollHeight") <= reply.get_property("clientHeight") + 1


def test_what_is_left_unmarked_is_the_same_on_both_sides(browser, shootout):
    Reader(browser, shootout)
    chance = random.Random(1)
    words = ["a", "b", "cc", "漢", "😀", ".", "\n"]
    pairs = [
        [" ".join(chance.choices(words, k=chance.randrange(30))) for _ in "ab"] for _ in range(200)
    ]
    lines = [f"Line {n} has some words." for n in range(3000)]
    pairs.append(["\n".join(["Old.", *lines, "Old."]), "\n".join(["New.", *lines, "New."])])
    unmarked = browser.execute_script(
        """return arguments[0].map((pair) => differences(...pair).map((changed, side) =>
            marked(pair[side], [], changed, "del").filter((piece) => !piece.tagName).join(" ")))""",
        pairs,
    )
    assert all(before.split() == after.split() for before, after in unmarked)
    assert unmarked[-1][0].strip() == "\n".join(lines)


def test_filters_live_in_the_address_through_reload_and_back(browser, shootout):
    reader, lead = Reader(browser, shootout), shootout.commits[-1][:10]
    tag = reader.one("#lead .by-tag a[href*=zebra]")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", tag)
    place = reader.top_of("#lead .by-tag")
    tag.click()
    reader.sees("Showing 20 of 30.")
    assert reader.fragment == f"#{lead}?tag=zebra%20%26%20co"
    assert 0 <= reader.top_of("#lead .evidence") < 100
    reader.one("#lead input").send_keys(NEEDLE)
    reader.sees("Showing 1 of 1.")
    browser.refresh()
    reader.sees("Showing 1 of 1.")
    assert reader.one("#lead input").get_property("value") == NEEDLE
    browser.back()
    reader.sees("Showing 20 of 30.")
    browser.back()
    reader.sees("Showing 5 of 61.")
    assert reader.top_of("#lead .by-tag") == pytest.approx(place, abs=2)
    Select(reader.one("#lead select")).select_by_value("unanswered")
    reader.sees("Showing 1 of 1.")
    reader.one(f"{IDS} a").click()
    assert reader.fragment == f"#{lead}?probe=p0200"


def test_a_link_opens_an_earlier_attempt_at_one_flip(browser, shootout):
    commit = shootout.commits[1]
    reader, fold = Reader(browser, shootout, f"#{commit}?probe=p0002"), f"[id='{commit[:10]}']"
    reader.sees("Showing 1 of 1.", fold)
    reader.until(lambda: 0 <= reader.top_of(f"{fold} .evidence") < 400)
    assert reader.texts(f"{fold} .about b") == ["p0002"]
    reader = Reader(browser, shootout, "#0123456789")
    assert reader.texts("#not-here") == ["The record 0123456789 is not on this page."]


def test_the_verify_command_is_copied_by_keyboard(browser, shootout):
    reader = Reader(browser, shootout)
    [command] = reader.texts(".command pre")
    reader.one(".command pre").send_keys(Keys.TAB)
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    reader.until(lambda: reader.texts(".copy") == ["Copied"])
    search = reader.one("#lead input")
    search.click()
    search.send_keys(Keys.CONTROL, "v")
    assert search.get_property("value") == command


def test_markup_stays_text(browser, hostile):
    reader = Reader(browser, hostile)
    reader.one("#lead .by-tag a").click()
    reader.sees("Showing 8 of 8.")
    assert reader.texts("#lead .side + .side .reply") == [SHOWN] * 8
    reader.one(f"{IDS} a").click()
    reader.sees("Showing 1 of 1.")
    assert browser.title.startswith("ledger ")
    assert not reader.all("img, [onerror]") and len(reader.all("script:not([type])")) == 1
