"""What the tests of the built site share. Without `make site`, they are skipped."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SITE = ROOT / "build/site"
BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))),
    None,
)
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.glob("[dn]o*/*.html"))
NEEDS_THE_SITE = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (PAGES and BROWSER),
        reason="needs Chromium, and the site that `make site` builds",
    ),
]
# Keeps, in `runs`, each run that a worker starts, with every row that it answers.
LISTEN_TO_WORKERS = """
window.runs = [];
window.Worker = class extends Worker {
    constructor(script) {
        super(script);
        this.asked = [];
        this.addEventListener("message", ({ data }) => {
            const { request, details } = this.asked.shift();
            if (request == "start") {
                this.run = { numbers: details.numbers, steps: [], mean_error: [] };
                runs.push(this.run);
            } else if (request == "advance") {
                const { steps, mean_error } = data.answer;
                this.run.steps.push(...steps);
                this.run.mean_error.push(...mean_error.map(each => each || 0));
            }
        });
    }
    postMessage(message) {
        this.asked.push(message);
        super.postMessage(message);
    }
};
"""


@contextmanager
def open_page(**options):
    """A page that listens to its workers, and in which no script may fail."""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=BROWSER, args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720}, **options)
        page.set_default_timeout(120_000)
        page.add_init_script(LISTEN_TO_WORKERS)
        errors = []
        page.on("pageerror", lambda error: errors.append(f"{page.url}: {error.stack}"))
        yield page
        browser.close()
    assert not errors, errors


def page_of(number):
    return next(name for name in PAGES if f"/{number}_" in name)


def visit(page, name, width=1280, ending=""):
    page.set_viewport_size({"width": width, "height": 720})
    page.goto((SITE / name).as_uri() + ending)


def finished(page, place=0):
    """A panel, once its runs are done."""
    panel = page.locator(".panel").nth(place)
    panel.scroll_into_view_if_needed()
    panel.locator(".status").filter(has_text="Done.").wait_for()
    return panel
