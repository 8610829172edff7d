"""Finding one's way: anchors for figures and verdicts, and words to search by."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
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


class MarkNotebook(SphinxTransform):
    """The title gets the notebook's number, and each figure and verdict an anchor."""

    default_priority = 800  # before Sphinx collects titles and link targets

    def apply(self, **_: Any) -> None:
        source = Path(self.document["source"])
        if source.suffix != ".ipynb":
            return
        title = next(self.document.findall(nodes.title))
        title.insert(0, nodes.Text(f"{source.stem[:2]}. "))

        for code in self.document.findall(nodes.literal_block):
            code["classes"].append("no-search")  # or "lambda" finds Python's keyword

        figures = []
        for cell in json.loads(source.read_bytes())["cells"]:
            for output in cell.get("outputs", []):
                forms = output.get("data", {})
                if "image/png" in forms:
                    figures.append(output["metadata"])
                if VERDICT_TYPE in forms:
                    self.mark_verdict(forms[VERDICT_TYPE], figures)
        images = self.document.findall(nodes.image)
        for image, figure in zip(images, figures, strict=True):
            image["alt"] = figure["image/png"]["alt"]
            self.anchor(image, figure["name"])

    def mark_verdict(self, verdict: dict[str, Any], figures: list[Any]) -> None:
        where = verdict["where"]
        opening = f"{verdict['claim']} ({where})"
        paragraphs = self.document.findall(nodes.paragraph)
        first = next(each for each in paragraphs if each.astext().startswith(opening))
        anchor = verdict["claim"].lower()
        self.anchor(first, anchor)
        first["classes"].append("verdict")
        # A search puts the main entries of the index before all else.
        entry = ("single", verdict["claim"], anchor, "main", None)
        self.document += addnodes.index(entries=[entry])
        number = int(where[5:]) if where.startswith("Fig. ") else 0
        for name in (figure["name"] for figure in figures):
            if name.endswith(f"-fig{number:02}"):
                text = next(each for each in first if where in each.astext())
                before, _, after = text.astext().partition(where)
                link = nodes.reference("", where, refid=name)
                first.replace(text, [nodes.Text(before), link, nodes.Text(after)])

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
    app.add_js_file(None, body=f"const GREEK = {json.dumps(GREEK)};")
    app.add_transform(MarkNotebook)
    app.connect("doctree-read", add_keywords)
