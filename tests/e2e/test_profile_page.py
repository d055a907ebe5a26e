"""report.html, in a real browser. All cases share one browser, so they are parts of one test."""

import html
import os
import re
import shutil

import pytest
from profile_support import (  # noqa: F401
    DIFFERENT_300,
    ONE_COLD_AMONG_300,
    SERIES,
    TUNABLE,
    line_marked,
    profiler_fixture,
    series_fixture,
    summary_in,
)

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys
BROWSER, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.script = driver.execute_script

    def open(self, folder, address="", width=1400, scheme="light"):
        size = {"width": width, "height": 1000, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.prefer(scheme)
        self.driver.get("about:blank")
        self.driver.get((folder / "report.html").as_uri() + address)

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def settle(self):
        """Lets the page answer a change of address, size or colours."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).text

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def tab_to(self, selector):
        for _ in range(40):
            if self.script("return document.activeElement.matches(arguments[0])", selector):
                return
            webdriver.ActionChains(self.driver).send_keys(Keys.TAB).perform()
        pytest.fail(f"Tab does not reach {selector}")

    def rows(self, selector="#launches tbody tr"):
        return self.each(selector, "[...node.cells].map((cell) => cell.textContent)")

    def each(self, selector, value):
        nodes = "[...document.querySelectorAll(arguments[0])]"
        return self.script(f"return {nodes}.map((node) => {value})", selector)

    def busy(self, row):
        """Whether each pixel along a row of the timeline has its pipe's colour."""
        return self.script(
            """const canvas = document.querySelector("canvas"), row = timeline.rows[arguments[0]];
            const colour = getComputedStyle(canvas).getPropertyValue(`--${row.pipe}`).trim();
            const y = Timeline.AXIS + row.y;
            const line = canvas.getContext("2d").getImageData(0, y, canvas.width, 1);
            return Array.from({length: canvas.width}, (_, x) => [0, 1, 2].every((i) =>
              line.data[4 * x + i] === parseInt(colour.substr(1 + 2 * i, 2), 16)));""",
            row,
        )

    def point(self, x, y):
        canvas = self.find("canvas")
        self.script("arguments[0].scrollIntoView()", canvas)
        x, y = x - canvas.size["width"] // 2, y - canvas.size["height"] // 2
        return webdriver.ActionChains(self.driver, 0).move_to_element_with_offset(canvas, x, y)


@pytest.fixture
def page():
    if BROWSER is None or DRIVER is None:
        pytest.skip("needs Chromium and its driver")
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(DRIVER)
    with webdriver.Chrome(service=service, options=options) as driver:
        yield Page(driver)
        assert [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"] == []


def predicted(launch):
    return f"{launch['task_us']:.4g} µs predicted"


def check_one_launch(page, profiler):
    vector_row = 22 + 17 + 5
    for buffers in (1, 2):
        launch = profiler.launch(buffers=buffers, adds=4)
        page.open(profiler.folder)
        loading, computing = page.busy(0), page.busy(1)
        overlap = sum(a and b for a, b in zip(loading, computing)) / sum(computing)
        assert overlap > 0.6 if buffers == 2 else overlap < 0.05
    assert page.text("#time") == predicted(launch) and "predictions" in page.text("#note")
    assert not re.search(r"\d us\b", page.text("#launch .columns"))

    # The sentence and the bar speak of the same time, though one is of the last core.
    said = int(re.search(r"loads \(MTE2\), busy for (\d+)%", page.text("#facts"))[1])
    assert int(re.search(r"(\d+)%", page.text("#pipes"))[1]) == pytest.approx(said, abs=2)

    on_add = next(x for x in range(110, len(computing)) if all(computing[x - 1 : x + 2]))
    page.point(on_add - 8, vector_row).perform()
    tip = page.text("#tooltip")
    assert tip.startswith("wait for MTE2") and "after DataCopy at tunable.asc:" in tip
    page.point(on_add, vector_row).click().perform()
    ((_, pipe, _, _, calls, number, text),) = page.rows("tr.chosen")
    assert (pipe, calls, int(number)) == ("V", "64", line_marked("ADD")) and "Add(" in text

    for button, share in (("#zoom-all", 1), ("#zoom-in", 0.5)):
        page.click(button)
        begin, end, total = map(float, re.findall(r"[\d.]+", page.text("#range")))
        assert (end - begin, total) == pytest.approx((share * total, launch["task_us"]), rel=1e-2)

    markup = TUNABLE.read_text().splitlines()[-1]
    assert "</script>" in markup and markup in page.text("#source")
    assert page.script("return document.images.length") == 0
    assert page.script("return performance.getEntriesByType('resource').length") == 0


def check_the_slowest_among_300(page, folder):
    page.open(folder)
    rows = page.rows()
    assert len(rows) == 300 and rows[0][0] == "211"
    assert [row[0] for row in rows if "slowest" in row[1]] == ["211"]
    page.click("#launches button[value=launch]")
    assert [int(row[0]) for row in page.rows()] == list(range(1, 301))
    page.click("#launches button[value=launch]")
    assert page.rows()[0][0] == "300"
    page.click("#launches a[href='#launch=211']")
    assert page.text("#time") == predicted(summary_in(folder)["launches"][210])
    assert any(page.busy(0)) and page.text("#timeline-note") == ""


def check_back_and_reload(page, folder):
    launches = summary_in(folder)["launches"]
    page.open(folder)
    page.click("#launches button[value=launch]")
    page.click("#launches a[href='#launch=4']")
    page.driver.get("about:blank")
    for step in (page.driver.back, page.driver.refresh):
        step()
        assert page.text("#title").startswith("Launch 4:")
        assert page.text("#time") == predicted(launches[3])
    page.driver.back()
    page.settle()
    assert page.find("#launches").is_displayed() and page.rows()[0][0] == "1"
    page.open(folder, "#launch=300")
    assert page.text("#time") == predicted(launches[299])
    assert "launch 2," in page.text("#timeline-note")
    page.open(folder, "#launch=999")
    assert "no launch 999" in page.text("#message") and page.find("#launches").is_displayed()


def check_the_keyboard_alone(page, folder):
    page.open(folder)
    page.tab_to("#launches button[value=task_us]")
    page.press(Keys.ENTER)
    assert page.rows()[-1][0] == "211"
    page.press(Keys.ENTER)
    page.tab_to("#launches td a")
    page.press(Keys.ENTER)
    assert page.text("#title").startswith("Launch 211:")
    page.tab_to("#core")
    page.press(Keys.DOWN, Keys.DOWN)
    page.tab_to("#timeline")
    page.press(Keys.RIGHT)
    assert page.text("#slice").startswith("core 2, MTE2")
    page.press(Keys.PAGE_DOWN, Keys.DOWN, Keys.END)
    assert re.match(r"core 3, V, .* Muls: ", page.text("#slice"))
    before = page.text("#range")
    page.press("+", Keys.ENTER)
    assert int(page.rows("tr.chosen")[0][5]) == line_marked("DOUBLE", SERIES)
    page.press(Keys.ESCAPE)
    assert page.text("#range") != before
    assert page.driver.switch_to.active_element == page.find("#timeline")


def check_a_narrow_window(page, folder):
    for address in ("", "#launch=211"):
        page.open(folder, address, width=360)
        assert page.script("return document.documentElement.scrollWidth") <= 360
    for cell in page.each("td.code", "node.getBoundingClientRect()"):
        assert cell["right"] <= 360 and cell["width"] > 250
    assert any(page.busy(0))


def check_dark_mode(page, folder):
    def luminance(colour):
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
        linear = [x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts]
        return sum(weight * x for weight, x in zip((0.2126, 0.7152, 0.0722), linear))

    page.open(folder, "#launch=211")
    for scheme in ("dark", "light"):
        page.prefer(scheme)
        page.settle()
        back = luminance(page.find(".columns section").value_of_css_property("background-color"))
        assert (back < 0.1) == (scheme == "dark") and any(page.busy(0))
        for selector in ("#time", "#pipes .hint", "nav a", ".mark", "td.code"):
            front = luminance(page.find(selector).value_of_css_property("color"))
            low, high = sorted([back, front])
            assert (high + 0.05) / (low + 0.05) >= 4.5, selector


def check_failures_and_cube_cores(page, series):
    words = "blocks=48 floats=20 again blocks=2 race product=5"
    folder = series(words, "--with-checker", status=66)
    page.open(folder)
    assert "[pipe-race]" in page.text("#problems")
    assert [row[0] for row in page.rows() if "failed" in row[1]] == ["3"]
    assert page.text("#problems h2").startswith("1 launch failed")
    page.click("#problems a")
    assert page.text("#problems h2").startswith("This launch failed")
    assert "with an error" in page.text("#time") and "[pipe-race]" in page.text("#facts")
    # No dot lies above its roof, even where L2 serves more than HBM could.
    for number, dots in ((1, 1), (2, 1), (4, 2)):
        page.open(folder, f"#launch={number}")
        assert page.text("#problems h2").endswith("but not this one")
        shares = [int(each) for each in re.findall(r"(\d+)% of the roof", page.text("#roofline"))]
        assert len(shares) == dots and max(shares) <= 100
    assert page.text("#core").split("\n")[0].startswith("cube 0") and any(page.busy(2))
    assert re.search(r"2 cube cores.*M \(cube\).*4 vector cores", page.text("#pipes"), re.S)


def check_a_launch_without_details(page, folder):
    page.open(folder, "#launch=150")
    assert page.text("#time") == predicted(summary_in(folder)["launches"][149])
    assert "--launch 150" in page.text("#timeline-note") and not page.find("canvas").is_displayed()


def check_a_notebooks_frame(page, folder, notebook):
    inside = html.escape((folder / "report.html").read_text())
    frame = f'<iframe sandbox="allow-scripts" width=1000 height=900 srcdoc="{inside}"></iframe>'
    notebook.write_text(f'<meta charset="utf-8">{frame}')
    page.driver.get(notebook.as_uri())
    page.driver.switch_to.frame(0)
    page.click("#launches button[value=launch]")
    page.click("#launches td a")
    assert page.text("#title").startswith("Launch 1:")
    page.driver.switch_to.default_content()


def test_the_page(page, profiler, series, tmp_path):
    check_one_launch(page, profiler)
    folder = series(ONE_COLD_AMONG_300)
    check_the_slowest_among_300(page, folder)
    check_back_and_reload(page, folder)
    check_the_keyboard_alone(page, folder)
    check_a_narrow_window(page, folder)
    check_dark_mode(page, folder)
    check_a_notebooks_frame(page, folder, tmp_path / "notebook.html")
    check_failures_and_cube_cores(page, series)
    check_a_launch_without_details(page, series(DIFFERENT_300))
