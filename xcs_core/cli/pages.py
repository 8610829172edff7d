"""Executed notebooks as web pages, with a page for whatever they link to."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from .bundle import DOCS, find_notebooks


class Pages:
    """A link leads to an executed notebook's page, or else to the bundled one, which goes in reference/."""

    def __init__(self, executed: Iterable[Path], out: Path) -> None:
        self._exporter = HTMLExporter(embed_images=True)
        self._bundled = {
            path.name: path for path in (*find_notebooks(), *DOCS.glob("*.md"))
        }
        self._pages = {
            name: out / "reference" / f"{path.stem}.html"
            for name, path in self._bundled.items()
        }
        for path in executed:
            self._pages[path.name] = path.with_suffix(".html")
            self._bundled.pop(path.name, None)

    def write(self, source: Path) -> None:
        if source.suffix == ".md":
            cell = nbformat.v4.new_markdown_cell(source.read_text("utf-8"))
            notebook = nbformat.v4.new_notebook(cells=[cell])
        else:
            notebook = nbformat.read(source, as_version=4)
        about = {"name": source.stem, "path": str(source.parent)}
        text, _ = self._exporter.from_notebook_node(notebook, {"metadata": about})
        page, soup, linked = (
            self._pages[source.name],
            BeautifulSoup(text, "html.parser"),
            [],
        )
        for link in soup.select("a[href]"):
            address = urlsplit(str(link["href"]))
            name = unquote(address.path).rpartition("/")[2]
            if not address.netloc and name in self._pages:
                path = Path(os.path.relpath(self._pages[name], page.parent)).as_posix()
                link["href"] = address._replace(path=quote(path)).geturl()
                linked.append(name)
        page.parent.mkdir(exist_ok=True)
        page.write_text(str(soup), encoding="utf-8")
        for name in linked:
            if unwritten := self._bundled.pop(name, None):
                self.write(unwritten)
