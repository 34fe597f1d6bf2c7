"""Learning through the real command, with two tabs and a kill, in Chromium and in Firefox."""

import shutil
import time
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

from ontotrans.cli.main import main
from tests.page.conftest import PATIENCE_MS
from tests.page.test_whole_loop import server
from tests.review.files import states

LABELS = [f"Cash {number} [Total]" for number in range(100, 300)]


@pytest.fixture(params=["Chromium", "Firefox"])
def driver(request):
    """Playwright drives only a Firefox of its own, so these tests use WebDriver."""
    is_firefox = request.param == "Firefox"
    name = "geckodriver" if is_firefox else "chromedriver"
    browsers = ["firefox-esr", "firefox"] if is_firefox else ["chromium", "google-chrome"]
    browser, path = next(filter(None, map(shutil.which, browsers)), None), shutil.which(name)
    if not browser or not path:
        pytest.skip(f"{request.param} or {name} is not installed")
    options = webdriver.FirefoxOptions() if is_firefox else webdriver.ChromeOptions()
    options.binary_location = browser
    for argument in ["-headless"] if is_firefox else ["--headless", "--no-sandbox"]:
        options.add_argument(argument)
    service = (webdriver.FirefoxService if is_firefox else webdriver.ChromeService)(path)
    with (webdriver.Firefox if is_firefox else webdriver.Chrome)(options, service) as driver:
        yield driver


def until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Tab:
    def __init__(self, driver, url):
        driver.switch_to.new_window("window")
        self._driver, self._handle = driver, driver.current_window_handle
        driver.get(url)
        until(lambda: driver.switch_to.active_element.get_attribute("id") == "rows")

    def text(self, selector):
        self._driver.switch_to.window(self._handle)
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        return self._driver.execute_script(script, selector)

    def shows(self, selector, text):
        until(lambda: text in self.text(selector))

    def click(self, selector):
        self._driver.switch_to.window(self._handle)
        self._driver.find_element("css selector", selector).click()

    def type(self, keys):
        self._driver.switch_to.window(self._handle)
        self._driver.switch_to.active_element.send_keys(keys)


def test_learning_goes_on_after_a_kill_and_no_decision_is_lost(driver, write, monkeypatch):
    def relearned():
        return [source for source, (text, _) in states(review).items() if "[Summe]" in text]

    monkeypatch.chdir(write("labels.csv", "\n".join(["en", *LABELS])).parent)
    write("terms.tsv", "en\tde\ncash\tKasse\n")
    command = "translate-ontology labels.csv --review review.tsv --engine phrase --no-finance"
    command = [*command.split(), "--lexicon", "terms.tsv", "-q"]
    assert main(command) == 0
    review = Path("review.tsv")

    with server() as (process, url):
        first, second = Tab(driver, url), Tab(driver, url)
        second.click(".row:nth-child(3) input")
        second.click("#hold-selected")
        second.shows("#message", "Held 1 label")
        first.type("e")
        first.type(Keys.BACKSPACE * len("Total]") + "Summe]" + Keys.ENTER)
        until(lambda: len(relearned()) > 1)
        process.kill()
    assert len(relearned()) < len(LABELS) - 2
    decided = {LABELS[0]: ("Kasse 100 [Summe]", "OFFICIAL")}
    decided[LABELS[2]] = ("Kasse 102 [Total]", "UNDER_REVIEW")
    assert decided.items() <= states(review).items()
    first.shows("#banners", "The server does not answer")

    with server() as (_, url):
        first, second = Tab(driver, url), Tab(driver, url)
        first.type(Keys.END)
        second.type(Keys.END)
        until(lambda: len(relearned()) >= len(LABELS) - 2)
        second.type(Keys.HOME)
        second.shows(".current .translation", "Kasse 101 [Summe]")
        second.type("j")
        second.shows(".current.held .translation", "Kasse 102 [Total]")
        first.type("k")
        first.shows(".current .translation", "Kasse 298 [Summe]")
        until(lambda: len(relearned()) == len(LABELS) - 1)
        second.click("#panel [data-key=a]")
        first.shows("#progress-text", "2 of 200 approved")
    assert main(command) == 0
    written = Path("labels.de.csv").read_text("utf-8")
    assert (written.count("Kasse"), written.count("[Summe]")) == (len(LABELS), len(LABELS) - 1)
