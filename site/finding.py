"""Finding one's way: the table of contents, anchors for figures and verdicts, and words to search by."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes

from xcs_core.notebook.show.of_claims import VERDICT_TYPE

GREEK = {
    "μ": "mu",
    "λ": "lambda",
    "ε": "epsilon",
    "β": "beta",
    "γ": "gamma",
    "φ": "phi",
    "θ": "theta",
}


def add_contents(app: Any, name: str, source: list[str]) -> None:
    """The manual goes in the order of the README's table, which GitHub can show and a toctree it cannot."""
    if name == app.config.root_doc:
        manual = re.findall(r"^\| \[[^]]+\]\((docs/\w+)\.md\)", source[0], re.MULTILINE)
        parts = {
            "Findings": manual[:2],
            "Notebooks": ["notebooks/*"],
            "Manual": manual[2:],
        }
        for caption, pages in parts.items():
            listed = "\n".join(pages)
            source[0] += (
                f"\n```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n\n{listed}\n```\n"
            )


def number_notebooks(_app: Any, tree: nodes.document) -> None:
    """The text calls a notebook by the number in its file's name."""
    source = Path(tree["source"])
    if source.suffix == ".ipynb":
        next(tree.findall(nodes.title)).insert(
            0, nodes.Text(f"{source.stem.partition('_')[0]}. ")
        )


def mark_outputs(app: Any, tree: nodes.document) -> None:
    """A figure gets its name as an anchor, and its description. A verdict gets its claim's name."""
    source = Path(tree["source"])
    if source.suffix != ".ipynb":
        return
    outputs = [
        each
        for cell in json.loads(source.read_bytes())["cells"]
        for each in cell.get("outputs", [])
    ]
    figures = [
        each["metadata"] for each in outputs if "image/png" in each.get("data", {})
    ]
    anchors: dict[str, Any] = {}
    for image, about in zip(tree.findall(nodes.image), figures, strict=True):
        image["alt"], anchors[about["name"]] = about["image/png"]["alt"], image
    for claim in (
        each["data"][VERDICT_TYPE]
        for each in outputs
        if VERDICT_TYPE in each.get("data", {})
    ):
        opening = f"{claim['claim']} ({claim['where']})"
        paragraphs = (
            each
            for each in tree.findall(nodes.paragraph)
            if each.astext().startswith(opening)
        )
        anchors[claim["claim"].lower()] = next(paragraphs)
    for name, node in anchors.items():
        node["ids"].append(name)
        # MyST checks a link's fragment against these, so that a broken one fails the build.
        app.env.metadata[app.env.docname].setdefault("myst_slugs", {})[name] = (
            0,
            name,
            name,
        )


def add_keywords(_app: Any, tree: nodes.document) -> None:
    """Few can type XCSμ, and nobody searches for the whole of return_lambda."""
    words = set(re.findall(rf"\w*[_{''.join(GREEK)}]\w*", tree.astext()))
    spelled = {
        part
        for word in words
        for part in word.translate(str.maketrans(GREEK)).split("_")
    }
    tree += nodes.meta(
        name="keywords",
        content=",".join(sorted(each for each in spelled if each.isalpha())),
    )


def setup(app: Any) -> None:
    app.connect("source-read", add_contents)
    app.connect(
        "doctree-read", number_notebooks, priority=0
    )  # before Sphinx collects the titles
    app.connect("doctree-read", mark_outputs)
    app.connect("doctree-read", add_keywords)
