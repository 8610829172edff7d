"""`make site`: the README, the committed notebooks and the docs as web pages. Nothing is run."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml

from xcs_core import __version__

project = html_title = "xcs-core"
release = __version__
author = "the xcs-core contributors"
extensions = ["myst_nb"]
include_patterns = ["README.md", "docs/*.md", "notebooks/*.ipynb"]
root_doc = "README"
html_extra_path = ["index.html"]
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_static_path = ["static"]
html_css_files = ["site.css"]
html_show_copyright = html_copy_source = False
html_math_renderer = "mathml"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
suppress_warnings = ["mystnb.unknown_mime_type"]


def add_navigation(_app: Any, name: str, source: list[str]) -> None:
    """The README has no table of contents of Sphinx's kind, which GitHub would show as code."""
    if name == root_doc:
        for caption, folder in (("Notebooks", "notebooks"), ("Manual", "docs")):
            source[0] += f"\n```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n\n{folder}/*\n```\n"


def number_notebooks(_app: Any, tree: nodes.document) -> None:
    """The text calls a notebook by the number in its file's name."""
    source = Path(tree["source"])
    if source.suffix == ".ipynb":
        next(tree.findall(nodes.title)).insert(0, nodes.Text(f"{source.stem.partition('_')[0]}. "))


def describe_figures(_app: Any, tree: nodes.document) -> None:
    """myst-nb leaves out the alternative text that a notebook keeps beside each figure."""
    source = Path(tree["source"])
    if source.suffix == ".ipynb":
        outputs = [
            each for cell in json.loads(source.read_bytes())["cells"] for each in cell.get("outputs", [])
        ]
        texts = [
            each["metadata"]["image/png"]["alt"] for each in outputs if "image/png" in each.get("data", {})
        ]
        for image, text in zip(tree.findall(nodes.image), texts, strict=True):
            image["alt"] = text


def write_mathml(translator: Any, node: nodes.Element) -> None:
    """Browsers draw MathML by themselves, so the maths needs no script and no network."""
    translator.body.append(tex2mathml(node.astext(), as_block=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.connect("source-read", add_navigation)
    app.connect("doctree-read", number_notebooks, priority=0)  # before Sphinx collects the titles
    app.connect("doctree-read", describe_figures)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
