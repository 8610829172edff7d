"""Executed notebooks as web pages, with a page for whatever they link to."""

import posixpath
import sys
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from ..files import DOCS
from .bundle import find_notebooks
from .output import OutputFolder


class Pages:
    """A link leads to an executed notebook, or else to a bundled file in reference/."""

    def __init__(self, executed: list[Path], out: OutputFolder) -> None:
        self._out = out
        self._exporter = HTMLExporter(embed_images=True)
        self._executed = executed
        self._waiting = list(executed)
        sources = [*find_notebooks(), *DOCS.glob("*.md"), *executed]
        self._sources = {path.name: path for path in sources}
        self._met = set(executed)

    def write_all(self) -> bool:
        """Says whether every page could be made."""
        complete = True
        while self._waiting:
            source = self._waiting.pop(0)
            try:
                page = self._render(source)
                self._redirect_links(page, source)
            except Exception as error:  # nbconvert's templates can raise anything
                complete = False
                cause = f"{type(error).__name__}: {error}"
                print(f"{source.stem} has no web page. {cause}", file=sys.stderr)
            else:
                self._out.write(self._page_of(source), page.encode())
        return complete

    def _page_of(self, source: Path) -> str:
        folder = "." if source in self._executed else "reference"
        return f"{folder}/{source.stem}.html"

    def _render(self, source: Path) -> BeautifulSoup:
        if source.suffix == ".md":
            cell = nbformat.v4.new_markdown_cell(source.read_text("utf-8"))
            notebook = nbformat.v4.new_notebook(cells=[cell])
        else:
            notebook = nbformat.read(source, as_version=4)
        about = {"name": source.stem, "path": str(source.parent)}
        text, _ = self._exporter.from_notebook_node(notebook, {"metadata": about})
        return BeautifulSoup(text, "html.parser")

    def _redirect_links(self, page: BeautifulSoup, source: Path) -> None:
        here = posixpath.dirname(self._page_of(source))
        for link in page.select("a[href]"):
            address = urlsplit(str(link["href"]))
            linked = self._sources.get(posixpath.basename(unquote(address.path)))
            if address.netloc or linked is None:
                continue
            path = posixpath.relpath(self._page_of(linked), here)
            link["href"] = address._replace(path=quote(path)).geturl()
            if linked not in self._met:
                self._met.add(linked)
                self._waiting.append(linked)
