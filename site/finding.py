"""Finding one's way: contents, anchors for figures and verdicts, words to search by."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform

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
TOCTREE = """
```{{toctree}}
:hidden:
:glob:
:caption: {caption}

{pages}
```
"""


def add_contents(app: Any, name: str, source: list[str]) -> None:
    """The pages go in the order of the README's table. GitHub cannot show a toctree."""
    if name != app.config.root_doc:
        return
    docs = re.findall(r"^\| \[[^]]+\]\((docs/\w+)\.md\)", source[0], re.MULTILINE)
    parts = {"Findings": docs[:2], "Notebooks": ["notebooks/*"], "Manual": docs[2:]}
    for caption, pages in parts.items():
        source[0] += TOCTREE.format(caption=caption, pages="\n".join(pages))


class MarkNotebook(SphinxTransform):
    """The title gets the notebook's number, and each figure and verdict an anchor."""

    default_priority = 800  # before Sphinx collects titles and link targets

    def apply(self, **_: Any) -> None:
        source = Path(self.document["source"])
        if source.suffix != ".ipynb":
            return
        title = next(self.document.findall(nodes.title))
        title.insert(0, nodes.Text(f"{source.stem[:2]}. "))

        figures = []
        for cell in json.loads(source.read_bytes())["cells"]:
            for output in cell.get("outputs", []):
                forms = output.get("data", {})
                if "image/png" in forms:
                    figures.append(output["metadata"])
                if VERDICT_TYPE in forms:
                    self.mark_verdict(forms[VERDICT_TYPE])
        images = self.document.findall(nodes.image)
        for image, figure in zip(images, figures, strict=True):
            image["alt"] = figure["image/png"]["alt"]
            self.anchor(image, figure["name"])

    def mark_verdict(self, verdict: dict[str, Any]) -> None:
        opening = f"{verdict['claim']} ({verdict['where']})"
        paragraphs = self.document.findall(nodes.paragraph)
        first = next(each for each in paragraphs if each.astext().startswith(opening))
        self.anchor(first, verdict["claim"].lower())

    def anchor(self, node: nodes.Element, name: str) -> None:
        """As a target that Sphinx knows, so that a broken link fails the build."""
        node["ids"].append(name)
        node["names"].append(f"{self.env.docname}#{name}")
        self.document.note_explicit_target(node)


def add_keywords(_app: Any, tree: nodes.document) -> None:
    """Few can type XCSμ, and nobody searches for the whole of return_lambda."""
    keywords: set[str] = set()
    for word in re.findall(rf"\w*[_{''.join(GREEK)}]\w*", tree.astext()):
        spelled = word.translate(str.maketrans(GREEK))
        keywords.update(filter(str.isalpha, spelled.split("_")))
    tree += nodes.meta(name="keywords", content=",".join(sorted(keywords)))


def setup(app: Any) -> None:
    app.connect("source-read", add_contents)
    app.add_js_file(None, body=f"const GREEK = {json.dumps(GREEK)};")
    app.add_transform(MarkNotebook)
    app.connect("doctree-read", add_keywords)
