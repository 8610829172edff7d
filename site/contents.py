"""The sidebar. It is added to the README here, since GitHub shows no toctree."""

from pathlib import Path
from typing import Any

# Each part of the notebooks, with the number of its first.
NOTEBOOK_PARTS = {
    "Start here": 0,
    "The 1999 paper": 1,
    "The 1998 paper": 6,
    "Further": 10,
}
FINDINGS = ["docs/report", "docs/scorecard"]
GLOSSARY = "docs/glossary"
TOCTREE = """
```{{toctree}}
:hidden:
:caption: {caption}

{pages}
```
"""


def parts(root: Path, readme: str) -> dict[str, list[str]]:
    """The notebooks go by their numbers, and the manual by the README's last links."""
    pages: dict[str, list[str]] = {caption: [] for caption in NOTEBOOK_PARTS}
    for path in sorted(root.glob("notebooks/*.ipynb")):
        number = int(path.name[:2])
        begun = [part for part, first in NOTEBOOK_PARTS.items() if first <= number]
        pages[begun[-1]].append(f"notebooks/{path.stem}")

    docs = [f"docs/{path.stem}" for path in sorted(root.glob("docs/*.md"))]
    docs.sort(key=lambda page: (page not in readme, readme.rfind(f"({page}.md)")))
    if GLOSSARY in docs:
        pages["Start here"].append(GLOSSARY)
    manual = [page for page in docs if page not in (*FINDINGS, GLOSSARY)]
    return pages | {"Findings": FINDINGS, "Manual": [*manual, "CHANGELOG"]}


def add_contents(app: Any, name: str, source: list[str]) -> None:
    if name == app.config.root_doc:
        for caption, pages in parts(Path(app.srcdir), source[0]).items():
            source[0] += TOCTREE.format(caption=caption, pages="\n".join(pages))


def setup(app: Any) -> None:
    app.connect("source-read", add_contents)
