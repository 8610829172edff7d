"""The built site in a browser. Without `make site` first, these tests are skipped."""

import functools
import http.server
import re
import shutil
import threading
from pathlib import Path

import pytest

SITE = Path(__file__).parent.parent / "build/site"
BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))),
    None,
)
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.glob("[dn]o*/*.html"))
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (PAGES and BROWSER),
        reason="needs Chromium, and the site that `make site` builds",
    ),
]
CUT_OFF = """() => [...document.querySelectorAll('article.bd-article *')]
    .filter(each => each.checkVisibility() && !each.closest('math'))
    .filter(each => each.getBoundingClientRect().right > innerWidth + 1
        || (getComputedStyle(each).overflowX != 'visible'
            && each.scrollWidth > each.clientWidth + 2))
    .map(each => each.outerHTML.slice(0, 120))"""
SETTLE = """async () => {
    await Promise.allSettled(document.getAnimations().map(each => each.finished));
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);  // observers of size run after the first
}"""
OPEN_ALL = """async () => {
    document.querySelectorAll('article details').forEach(each => each.open = true);
    await new Promise(done => setTimeout(done));  // the toggle events come later
}"""


@pytest.fixture(scope="module")
def page():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=BROWSER, args=["--disable-background-networking"]
        )
        yield browser.new_page(viewport={"width": 1280, "height": 720})
        browser.close()


def visit(page, name, width=1280):
    page.set_viewport_size({"width": width, "height": 720})
    page.goto((SITE / name).as_uri())


def test_nothing_is_cut_off_on_any_page(page):
    for name in ["README.html", "CHANGELOG.html", *PAGES]:
        visit(page, name, width=390)
        page.evaluate(OPEN_ALL)
        assert page.evaluate(CUT_OFF) == [], f"{name} on a phone"
        page.set_viewport_size({"width": 1280, "height": 720})
        page.evaluate(SETTLE)
        assert page.evaluate(CUT_OFF) == [], name


@pytest.mark.parametrize(
    ("number", "words"),
    [
        ("01", "slip 0.9"),
        ("03", "slip 0.9"),
        ("04", "slip 0.9"),
        ("07", "bits 8"),
        ("08", "bits 8"),
    ],
)
def test_a_slider_works_from_a_file_without_python(page, number, words):
    visit(page, next(name for name in PAGES if f"/{number}_" in name))
    shown = page.locator(".frame:visible img")
    before = shown.get_attribute("src")
    page.locator(".panel input").press("End")
    assert words in shown.get_attribute("alt")
    assert (SITE / "notebooks" / before).read_bytes() != (
        SITE / "notebooks" / shown.get_attribute("src")
    ).read_bytes()
    assert shown.evaluate("image => image.naturalWidth") == 800


def test_the_front_page_leads_on_in_its_first_screen_and_a_verdict_has_an_anchor(page):
    visit(page, "README.html")
    for target in ("report", "scorecard", "00_overview"):
        assert (
            page.locator(f"article a[href*='{target}']").first.bounding_box()["y"] < 700
        )
    visit(page, "docs/scorecard.html")
    page.get_by_role("link", name="S12", exact=True).first.click()
    page.wait_for_function(
        """['s12', '1999-fig10'].every(name => {
            const box = document.getElementById(name)?.getBoundingClientRect();
            return box && box.top + box.height / 2 > 0 && box.bottom < innerHeight;
        })"""
    )
    assert page.locator("#s12 a").get_attribute("href") == "#1999-fig10"
    assert page.locator("#s12").inner_text().startswith("S12 (Fig. 10)")
    assert page.locator("a[href$='.png'] > img[id='1999-fig10']").count() == 1


@pytest.mark.parametrize(
    ("words", "found", "quoted"),
    [
        ("XCSmu", "03_xcsmu_global", "XCSμ"),
        ("lambda", "settings", "lambda|λ"),
        ("lambda", "12_beyond_aliasing", "lambda|λ"),
        ("XCS\N{MICRO SIGN}", "03_xcsmu_global", "XCSμ"),
        ("Specify", "07_xcsm_woods", "Specify"),
        ("Woods102", "07_xcsm_woods", "Woods102"),
    ],
)
def test_a_search_finds_greek_letters_by_name_and_quotes_the_prose(
    page, words, found, quoted
):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=SITE)
    # Excerpts need a server.
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q={words}")
        result = page.locator(f"ul.search li:has(a[href*='{found}']) p.context")
        excerpt = result.first.inner_text()
        page.locator(f"ul.search a[href*='{found}']").first.click()
        page.locator("article .highlighted").first.wait_for(state="attached")
        server.shutdown()
    assert len(excerpt) > 50
    assert re.search(quoted, excerpt)
    assert "System Settings" not in excerpt
    visit(page, next(name for name in PAGES if found in name))
    code = " ".join(page.locator("article pre").all_text_contents())
    assert excerpt[:40] not in " ".join(code.split())


def test_a_slider_and_its_picture_agree_after_going_back(page):
    visit(page, next(name for name in PAGES if "/03_" in name))
    page.locator(".panel input").press("End")
    page.locator("a.right-next").click()
    page.wait_for_url("**/18_*")  # as notebook 00 advises
    page.go_back()
    shown = page.locator(".frame:visible img").get_attribute("src")
    assert shown.endswith(f"_{page.locator('.panel input').input_value()}.png")


@pytest.mark.parametrize("number", ["00", "14"])
def test_a_wide_table_stays_a_table_on_a_desktop(page, number):
    visit(page, next(name for name in PAGES if f"/{number}_" in name))
    page.evaluate(SETTLE)
    assert page.locator("table:visible").count()
    assert not page.locator("table.stacked:visible").count()


def test_on_a_phone_a_figure_grows_and_the_drawer_closes(page):
    visit(page, "docs/report.html", width=390)
    figure = page.locator("article .figure-link img").first
    figure.click()
    assert figure.bounding_box()["width"] == 900
    page.locator("button.secondary-toggle:visible").click()
    page.locator("dialog[open] a", has_text="Limits").click()
    assert not page.locator("dialog[open]").count()
