"""What a page needs in order to fit a phone. The files in static/ do the rest."""

import re
from typing import Any

from bs4 import BeautifulSoup

CODE = re.compile(r'(?<=<div class="highlight"><pre>).*?(?=</pre>)', re.DOTALL)


def label_cells(page: BeautifulSoup) -> None:
    """Too wide a table becomes a list of rows, in which each cell names its column."""
    for table in page.select("table"):
        headings = [each.get_text(" ", strip=True) for each in table.select("thead th")]
        for row in table.select("tbody tr"):
            for cell, heading in zip(row.select("td"), headings, strict=False):
                cell["data-label"] = heading if cell.get_text(strip=True) else ""


def link_figures(page: BeautifulSoup) -> None:
    for image in page.select("img[src$='.png']"):
        if not image.find_parent("a"):
            link = page.new_tag("a", href=str(image["src"]), title="Open at full size")
            link["class"] = "figure-link"
            image.wrap(link)


def link_verdicts(page: BeautifulSoup) -> None:
    """Each gets a link to itself, and a copy of its figure for those who follow it."""
    for verdict in page.select("p.verdict"):
        if figure_link := verdict.select_one("a[href^='#']"):
            (figure,) = page.select(f"img[id='{figure_link['href'][1:]}']")
            copy = {"class": "reminder", "src": str(figure["src"]), "alt": ""}
            verdict.insert(0, page.new_tag("img", attrs=copy))
        link = page.new_tag("a", href=f"#{verdict['id']}", title="Link to this verdict")
        link["class"] = "verdict-link"
        link.string = "#"
        verdict.append(link)


def hang_code(block: re.Match[str]) -> str:
    """The rest of a line that wraps stays to the right of its indentation."""
    lines = []
    for line in block[0].rstrip("\n").split("\n"):
        text = re.sub("<[^>]*>", "", line)
        indent = len(text) - len(text.lstrip()) + 2
        lines.append(f'<span class="line" style="--hang: {indent}ch">{line}\n</span>')
    return "".join(lines)


def drop_empty_outputs(page: BeautifulSoup) -> None:
    """A widget leaves one behind."""
    for output in page.select("div.output.text_plain"):
        if not output.get_text(strip=True):
            output.decompose()


def fit(
    _app: Any, _name: str, _template: str, context: dict[str, Any], _tree: Any
) -> None:
    if "body" in context:
        page = BeautifulSoup(context["body"], "html.parser")
        for change in (drop_empty_outputs, label_cells, link_figures, link_verdicts):
            change(page)
        context["body"] = CODE.sub(hang_code, str(page))


def setup(app: Any) -> None:
    # After the downloads and the panels are there.
    app.connect("html-page-context", fit, priority=900)
