"""Maths with no script and no network. Browsers draw MathML's symbols well, but not its bars and brackets."""

import base64
import io
import re
from html import escape
from typing import Any

import matplotlib as mpl
from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import math_to_image

POINTS = 13


def picture(tex: str) -> str:
    buffer, look = io.BytesIO(), FontProperties(size=POINTS, math_fontfamily="stix")
    drawable = re.sub(r"\\bar (\w)", r"\\bar{\1}", " ".join(tex.split())).replace(
        r"\frac", r"\dfrac"
    )
    with mpl.rc_context({"savefig.transparent": True}):
        depth = math_to_image(f"${drawable}$", buffer, look, format="svg")
    address = (
        f"data:image/svg+xml;base64,{base64.b64encode(buffer.getvalue()).decode()}"
    )
    return f'<img class="maths" alt="{escape(tex)}" src="{address}" style="vertical-align: {-depth:.1f}pt">'


def write_inline(translator: Any, node: nodes.Element) -> None:
    tex = node.astext()
    translator.body.append(
        picture(tex) if r"\bar" in tex else tex2mathml(tex, as_block=False)
    )
    raise nodes.SkipNode


def write_block(translator: Any, node: nodes.Element) -> None:
    """Equations that stand side by side are pictures of their own, so that a narrow page can stack them."""
    pictures = "".join(picture(each) for each in node.astext().split(r"\qquad"))
    translator.body.append(f'<div class="equations">{pictures}</div>')
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("offline", (write_inline, None), (write_block, None))
