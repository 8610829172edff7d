"""The built site's engine in Chromium, beside the library: the figures in docs/site.md.

After `make site`, run `python -m benchmarks.browser` on an idle machine.
"""

import gzip
import shutil
import time
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

import xcs_core as xc
from xcs_core.results.measures import per_problem

from .timing import report

SITE = Path(__file__).parents[1] / "build/site"
REPEATS = 5
# A notebook's number, and settings for its panel.
EXPERIMENTS = {
    "XCS, XCSμ, Q-learning in Maze4": ("03", "runs=3"),
    "XCSM2 in Woods102": ("07", "runs=3&maze=woods102&memory_bits=2&problems=10000"),
    "XCSM8 in Woods101": ("08", "runs=3&memory_bits=8&problems=10000"),
    "xcsm_lambda in Maze10": ("12", "runs=3&maze=maze10"),
}
RUN_AGAIN = """() => new Promise(done => {
    const status = document.querySelector(".panel .status");
    document.querySelector(".panel .run").click();
    new MutationObserver(() => status.textContent == "Done." && done())
        .observe(status, { childList: true });
})"""
MOVE_AND_WAIT = """async step => {
    const slider = document.querySelector(".panel [name=seed]");
    const started = performance.now();
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(".panel .frame .single[d]"));
    await new Promise(setTimeout);  // which comes after that frame is painted
    return (performance.now() - started) / 1000;
}"""


def open_panel(page: Page, number: str, settings: str = "") -> None:
    (path,) = SITE.glob(f"notebooks/{number}_*.html")
    page.goto(f"{path.as_uri()}?{settings}#panel-1")


def page_seconds(browser: Browser) -> float:
    """The pages' CPU time so far, for their workers, scripts and drawing."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    return float(
        sum(each["cpuTime"] for each in processes if each["type"] == "renderer")
    )


def report_step(browser: Browser, label: str, number: str, settings: str) -> None:
    """The library runs the Python that the panel shows. The two take turns."""
    page = browser.new_page()
    open_panel(page, number, settings)
    page.locator(".status", has_text="Done.").wait_for(timeout=0)
    python = page.locator(".python").text_content() or ""
    names: dict[str, Any] = {}
    exec(python, names)
    results = names["panel_results"].values()
    steps = sum(per_problem(result, "steps").sum() for result in results)

    in_library, in_browser = [], []
    for _ in range(REPEATS):
        started = time.process_time()
        for each in results:
            experiment = each.learner, each.maze, each.schedule, each.runs, each.seed
            xc.run(*experiment, n_jobs=1, progress=False)
        in_library.append(time.process_time() - started)
        started = page_seconds(browser)
        page.evaluate(RUN_AGAIN)
        in_browser.append(page_seconds(browser) - started)
    page.close()
    ours, theirs = (1e6 * median(each) / steps for each in (in_browser, in_library))
    report(label, f"{ours:.2f} µs against {theirs:.2f} µs: {ours / theirs:.2f} times")


def report_first_line(browser: Browser) -> None:
    """In every page's first panel, while the runs before are still going."""
    page = browser.new_page()
    waits = []
    for script in sorted(SITE.glob("_static/live/[0-9]*.js")):
        open_panel(page, script.name[:2])
        page.locator(".frame .single[d]").first.wait_for(state="attached")
        waits += [page.evaluate(MOVE_AND_WAIT, seed + 1) for seed in range(REPEATS)]
    page.close()
    figures = f"{median(waits):.2f} s; the longest of {len(waits)}, {max(waits):.2f} s"
    report("from a slider's move to the first line", figures)


def report_sizes() -> None:
    def kilobytes(path: Path) -> float:
        return len(gzip.compress(path.read_bytes(), 6)) / 1000

    static = SITE / "_static"
    own = {path.name: kilobytes(path) for path in static.glob("live/*.js")}
    shared = own.pop("engine.js") + kilobytes(static / "live.css")
    own["front.js"] += kilobytes(static / "watch.css")
    least, most = (shared + pick(own.values()) for pick in (min, max))
    figures = f"{least:.0f} to {most:.0f} KB, of which all share {shared:.0f}"
    report("added to a page, with gzip", figures)


def main() -> None:
    report_sizes()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking"],
        )
        report_first_line(browser)
        print("CPU time per step in the page, drawing included, and in the library")
        for label, (number, settings) in EXPERIMENTS.items():
            report_step(browser, label, number, settings)


if __name__ == "__main__":
    main()
