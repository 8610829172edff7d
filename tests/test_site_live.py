"""Using the live panels and the front page, from a file."""

import gzip
import re
from urllib.parse import quote

import pytest

import xcs_core as xc

from .browsing import NEEDS_THE_SITE, SITE, finished, open_page, page_of, visit

pytestmark = NEEDS_THE_SITE

WATCHED = {
    "Make it slip": (
        xc.XCS.preset("lanzi1999_v3"),
        xc.load_maze("maze4", slip=0.6),
        xc.Schedule(problems=6000),
    ),
    "Turn μ on": (
        xc.XCS.preset("lanzi1999_v3", estimate_noise=True),
        xc.load_maze("maze4", slip=0.6),
        xc.Schedule(problems=6000),
    ),
    "Cells that look alike": (
        xc.XCS.preset("lanzi1998", memory_bits=1, population_size=800),
        xc.load_maze("woods101"),
        xc.Schedule(problems=10_000, final_tests=2500),
    ),
}


@pytest.fixture(scope="module")
def browser_page():
    with open_page() as page:
        yield page


@pytest.fixture
def page(browser_page):
    browser_page.emulate_media(reduced_motion="no-preference")
    return browser_page


def open_panel(page, number, query, place=0):
    visit(page, page_of(number), ending=f"?{query}#panel-{place + 1}")
    return page.locator(".panel").nth(place)


def position(panel, name):
    return panel.locator(f"[name={name}]").get_attribute("aria-valuetext")


def test_a_slider_draws_each_run_and_their_mean_on_the_same_axes(page):
    open_panel(page, "03", "problems=500&runs=2")
    panel = finished(page)
    ticks = panel.locator(".tick").evaluate_all(
        "all => all.map(each => each.outerHTML)"
    )
    before = panel.locator(".frame .mean").first.get_attribute("d")
    panel.locator("[name=slip]").press("Home")
    finished(page)
    assert panel.locator(".frame .single[d]").count() == 3 * 2
    assert panel.locator(".frame .mean[d]").count() == 3
    assert panel.locator(".frame .mean").first.get_attribute("d") != before
    assert ticks == panel.locator(".tick").evaluate_all(
        "all => all.map(each => each.outerHTML)"
    )


def test_a_change_cancels_the_runs_in_progress(page):
    panel = open_panel(page, "03", "problems=50000&runs=30&slip=0.9")
    panel.locator(".frame .single[d]").first.wait_for(state="attached")
    panel.locator("[name=runs]").press("Home")
    panel.locator("[name=problems]").fill("1")  # its second position, 500
    finished(page)
    lengths = page.evaluate("runs.map(run => [run.numbers.problems, run.steps.length])")
    assert lengths[-3:] == [[500, 500]] * 3
    assert len(lengths) < 30


def test_stop_ends_the_runs(page):
    panel = open_panel(page, "03", "problems=50000&runs=30")
    panel.get_by_role("button", name="Stop").click()
    assert panel.locator(".status").text_content() == "Stopped."
    assert panel.get_by_role("button", name="Run").is_visible()


def test_the_address_follows_the_controls_and_brings_them_back(page):
    second = open_panel(page, "16", "problems=500&2.problems=500&2.runs=1", place=1)
    second.locator("[name=irrelevant_bits]").press("Home")
    second.locator("[name=maze]").select_option("woods1")
    page.wait_for_url(re.compile(r"2\.maze=woods1"))
    table = finished(page, 1).locator("table").text_content()
    assert second.locator(".share").get_attribute("href") == page.url

    page.reload()
    assert finished(page, 1).locator("table").text_content() == table
    assert position(second, "irrelevant_bits") == "0"
    assert position(page.locator(".panel").first, "problems") == "500"
    assert not page.locator(".complaint:visible").count()


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("slip=2", "slip as “2”, but it must be one of 0, 0.05, 0.1 … 0.9"),
        ("slip=0.33", "It is left at 0.5."),
        ("slip=", "slip as “”"),
        ("slip=0,3", "slip as “0,3”"),
        ("maze=maze9", "it must be one of maze4, woods1"),
        ("slipp=0.3", "“slipp”, which is not among these controls"),
        (f"maze={quote('<b>mine</b>')}", "“<b>mine</b>”"),
        (f"slip={'9' * 5000}", "999…”"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_setting_in_the_address_gets_a_plain_message(page, query, words):
    panel = open_panel(page, "03", f"problems=500&runs=1&{query}")
    assert words in panel.locator(".complaint").inner_text()
    assert not panel.locator(".complaint *").count()
    assert (position(panel, "slip"), position(panel, "problems")) == ("0.5", "500")


def test_a_link_may_be_typed_loosely(page):
    panel = open_panel(page, "03", "slip=.30&maze=Woods1&problems=5e2")
    assert (position(panel, "slip"), position(panel, "problems")) == ("0.3", "500")
    assert panel.locator("[name=maze]").input_value() == "woods1"


def test_what_the_library_refuses_is_refused_in_its_words(page):
    with pytest.raises(ValueError, match="nothing to run") as refusal:
        xc.Schedule(problems=0)
    panel = open_panel(page, "03", "problems=0&runs=1")
    assert panel.locator(".status").text_content() == str(refusal.value)
    assert not panel.locator(".chart").is_visible()
    panel.locator("[name=problems]").press("ArrowRight")
    assert finished(page).locator(".chart").is_visible()


@pytest.mark.parametrize("lacking", ["JavaScript", "WebAssembly"])
def test_without_the_means_to_run_a_page_says_so_and_keeps_its_figures(page, lacking):
    plain = page.context.browser.new_page(java_script_enabled=lacking != "JavaScript")
    plain.add_init_script("delete window.WebAssembly")
    for name in ("README.html", page_of("03")):
        visit(plain, name)
        assert "JavaScript and WebAssembly" in plain.locator(".live").inner_text()
        assert not plain.locator(".live button:visible").count()
        assert plain.locator("article .figure-link img").first.is_visible()
    plain.close()


def test_a_page_loads_at_most_300_kb_more_and_nothing_from_a_network(page):
    static = SITE / "_static"
    sizes = {
        path: len(gzip.compress(path.read_bytes())) for path in static.glob("live/*")
    }
    shared = sizes.pop(static / "live/engine.js")
    styles = sum((static / name).stat().st_size for name in ("live.css", "watch.css"))
    assert shared + styles + max(sizes.values()) < 300_000

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_panel(page, "00", "problems=500&runs=1")
    finished(page)
    assert {url.partition(":")[0] for url in requests} <= {"file", "blob"}


@pytest.mark.parametrize("button", WATCHED)
def test_the_front_page_shows_the_librarys_run_walk_and_classifiers(page, button):
    page.emulate_media(reduced_motion="reduce")
    visit(page, "README.html")
    page.get_by_role("button", name=button).press("Enter")
    result = xc.run(*WATCHED[button], runs=1, record_steps=50, progress=False)
    page.locator(".watch .caption").filter(has_text="Problem").wait_for()
    assert page.evaluate("runs.at(-1).steps") == result.to_frame()["steps"].tolist()

    tests = result.recorded_steps().query("phase == 'test'")
    walk = tests[tests["problem"] == tests["problem"].max()]
    trail = page.locator(".watch .trail").get_attribute("points").split()
    cells = walk[["row", "column"]].to_numpy()
    assert trail[: len(walk)] == [f"{x + 0.5},{y + 0.5}" for y, x in cells]

    cards = page.locator(".watch .classifiers li").all()
    strongest = result.population().head(6).itertuples()
    for card, rule in zip(cards, strongest, strict=True):
        label = card.locator("svg").get_attribute("aria-label")
        assert label == f"If it senses {rule.condition}, move {rule.action}"
        assert (
            f"predicts {rule.prediction:,.0f}{rule.numerosity} " in card.text_content()
        )
    assert page.evaluate("document.getAnimations().length") == 0


def test_the_front_pages_story_is_true():
    def ratios(button):
        _, maze, _ = WATCHED[button]
        result = xc.run(*WATCHED[button], runs=3, progress=False)
        return result.final_steps() / xc.optimal_steps(maze)

    assert ratios("Make it slip").min() > 3
    assert ratios("Turn μ on").max() < 1.3


def test_the_agent_walks_with_its_bit_until_it_is_paused(page):
    visit(page, "README.html")
    page.get_by_role("button", name="Cells that look alike").click()
    page.locator(".watch .note").filter(has_text="bit").first.wait_for()
    assert page.locator(".watch .bit").text_content() in ("0", "1")

    page.get_by_role("button", name="Pause").click()
    page.wait_for_timeout(300)  # for the problems that were already asked for
    maze = page.locator(".watch .maze")
    paused = maze.inner_html()
    page.wait_for_timeout(700)
    assert maze.inner_html() == paused
    page.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "html => document.querySelector('.watch .maze').innerHTML != html", arg=paused
    )
