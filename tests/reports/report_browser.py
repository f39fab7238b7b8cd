"""Headless Chromium and Firefox, kept off the network."""

import os
import shutil
from functools import cache

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from gitbench.api.report import dossier
from gitbench.reports.html import page

PROGRAMS = {
    "chromium": (shutil.which("chromium"), shutil.which("chromedriver")),
    "firefox": (shutil.which("firefox-esr"), shutil.which("geckodriver")),
}
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


def needs(name):
    return pytest.mark.skipif(not all(PROGRAMS[name]), reason=f"needs {name} and its driver")


def start(name):
    program, driver = PROGRAMS[name]
    browser = _firefox(program, driver) if name == "firefox" else _chromium(program, driver)
    browser.set_window_size(1200, 900)
    return browser


def _chromium(program, driver):
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in _FLAGS.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox(program, driver):
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    for name, value in _PREFERENCES.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def emulate(browser, *, width=1200, height=900, scheme="light", script=True):
    """Chromium only."""
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not script})


@cache
def page_file(ledger):
    file = ledger / "page.html"
    file.write_bytes(page(dossier(repo=ledger)))
    return file


class Reader:
    """Someone who has just opened a ledger's page."""

    def __init__(self, browser, ledger, fragment="", script=True):
        self.browser = browser
        browser.get("about:blank")
        browser.get(page_file(ledger.path).as_uri() + fragment)
        if script:
            self.until(lambda: self.all("#lead .filters"))

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)

    def until(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    def sees(self, status, within="#lead"):
        self.until(lambda: self.texts(f"{within} [role=status]") == [status])

    def top_of(self, selector):
        script = "return document.querySelector(arguments[0]).getBoundingClientRect().top"
        return self.browser.execute_script(script, selector)

    @property
    def fragment(self):
        return self.browser.execute_script("return location.hash")
