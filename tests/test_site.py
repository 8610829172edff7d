"""The built site's pages in a browser."""

import functools
import http.server
import re
import threading
from contextlib import contextmanager

import pytest

from .browsing import NEEDS_THE_SITE, PAGES, ROOT, SITE, open_page, page_of, visit

pytestmark = NEEDS_THE_SITE

CUT_OFF = """() => [...document.querySelectorAll('article.bd-article *')]
    .filter(each => each.checkVisibility() && !each.closest('math, .live svg'))
    .filter(each => each.getBoundingClientRect().right > innerWidth + 1
        || (getComputedStyle(each).overflowX != 'visible'
            && each.scrollWidth > each.clientWidth + 2))
    .map(each => each.outerHTML.slice(0, 120))"""
SETTLE = """async () => {
    await Promise.allSettled(document.getAnimations().map(each => each.finished));
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);  // observers of size run after the first
}"""
IN_SIGHT = """selectors => selectors.every(selector => {
    const box = document.querySelector(selector)?.getBoundingClientRect();
    return box?.height && box.top > 0 && box.bottom < innerHeight;
})"""
HAS_ALL_EXCERPTS = """() => {
    const fetched = performance.getEntriesByType('resource')
        .filter(each => each.initiatorType === 'fetch');
    const results = document.querySelectorAll('ul.search li');
    const summary = document.querySelector('.search-summary')?.textContent ?? '';
    return summary.includes('finished') && fetched.length >= results.length;
}"""
OPEN_ALL = """async () => {
    document.querySelectorAll('article details').forEach(each => each.open = true);
    await new Promise(done => setTimeout(done));  // the toggle events come later
}"""


@pytest.fixture(scope="module")
def page():
    with open_page() as page:
        yield page


@contextmanager
def searching(page, words):
    """Excerpts need a server."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=SITE)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q={words}")
        page.wait_for_function(HAS_ALL_EXCERPTS)  # or the server would go too soon
        yield
        server.shutdown()


def test_nothing_is_cut_off_on_any_page(page):
    for name in ["README.html", "CHANGELOG.html", *PAGES]:
        visit(page, name, width=360)
        page.evaluate(OPEN_ALL)
        assert page.evaluate(CUT_OFF) == [], f"{name} on a phone"
        page.set_viewport_size({"width": 1280, "height": 720})
        page.evaluate(SETTLE)
        assert page.evaluate(CUT_OFF) == [], name


def test_the_sidebar_has_the_notebooks_by_number_in_parts_and_every_doc(page):
    visit(page, "README.html")
    sidebar = page.locator("nav.bd-links")
    links = sidebar.locator("a").evaluate_all(
        "all => all.map(each => each.getAttribute('href'))"
    )
    notebooks = sorted(ROOT.glob("notebooks/*.ipynb"))
    assert links[0] == "notebooks/00_overview.html"
    assert [link for link in links if link.startswith("notebooks/")] == [
        f"notebooks/{path.stem}.html" for path in notebooks
    ]
    assert {f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md")} <= set(links)
    firsts = {"The 1999 paper": "01", "The 1998 paper": "06", "Further": "10"}
    for part, number in firsts.items():
        first = sidebar.locator(f"p:has-text('{part}') + ul a").first
        assert first.inner_text().startswith(number)
    assert page.locator("article p a").first.get_attribute("href") == links[0]


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize(
    ("claim", "figure"),
    [("S12", "1999-fig10"), ("M7", "1998-fig07"), ("M11", "1998-fig10")],
)
def test_a_link_to_a_verdict_shows_it_with_its_figure(page, claim, figure, width):
    visit(page, "docs/scorecard.html", width)
    page.get_by_role("link", name=claim, exact=True).first.click()
    anchor = f"#{claim.lower()}"
    page.wait_for_function(IN_SIGHT, arg=[f"{anchor} img", f"{anchor} ~ p"])
    verdict = page.locator(anchor)
    original = page.locator(f"a[href$='.png'] > img[id='{figure}']")
    assert verdict.inner_text().startswith(f"{claim} (Fig.")
    assert verdict.locator("img").get_attribute("src") == original.get_attribute("src")
    assert verdict.locator(".verdict-link").get_attribute("href") == anchor
    assert page.locator(".reminder:visible").count() == 1


def test_a_figures_table_stands_between_it_and_the_verdict(page):
    visit(page, page_of("03"))
    output = page.locator(".cell_output:has(#s12)")
    figure, table, verdict = (
        output.locator(each).first.bounding_box()["y"]
        for each in ("img", "table", "#s12")
    )
    assert figure < table < verdict


@pytest.mark.parametrize("claim", ["S12", "M7", "s1"])
def test_a_search_for_a_claim_leads_to_its_verdict(page, claim):
    with searching(page, claim):
        first = page.locator("ul.search li").first
        excerpt = first.locator("p.context").inner_text()
        link = first.locator("a").get_attribute("href")
    assert link.endswith(f".html#{claim.lower()}")
    assert excerpt.startswith(f"{claim.upper()} (Fig.")
    assert "replicated" in excerpt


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
    with searching(page, words):
        result = page.locator(f"ul.search li:has(a[href*='{found}']) p.context")
        excerpt = result.first.inner_text()
        page.locator(f"ul.search a[href*='{found}']").first.click()
        page.locator("article .highlighted").first.wait_for(state="attached")
    assert len(excerpt) > 50
    assert re.search(quoted, excerpt)
    assert "System Settings" not in excerpt
    visit(page, next(name for name in PAGES if found in name))
    code = " ".join(page.locator("article pre").all_text_contents())
    assert excerpt[:40] not in " ".join(code.split())


@pytest.mark.parametrize("number", ["00", "14"])
def test_a_wide_table_stays_a_table_on_a_desktop(page, number):
    visit(page, page_of(number))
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
