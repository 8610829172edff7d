"""Maths with no script and no network.

Browsers draw MathML's symbols well, but not its bars and brackets. Those are pictures.
"""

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
    drawable = " ".join(tex.split()).replace(r"\frac", r"\dfrac")
    drawable = drawable.replace(r"\tfrac", r"\frac")  # Matplotlib's is the small one
    drawable = re.sub(r"\\bar (\w)", r"\\bar{\1}", drawable)
    font = FontProperties(size=POINTS, math_fontfamily="stix")
    svg = io.BytesIO()
    with mpl.rc_context({"savefig.transparent": True}):
        depth = math_to_image(f"${drawable}$", svg, font, format="svg")
    encoded = base64.b64encode(svg.getvalue()).decode()
    return (
        f'<img class="maths" alt="{escape(tex)}" style="vertical-align: {-depth:.1f}pt"'
        f' src="data:image/svg+xml;base64,{encoded}">'
    )


def write_inline(translator: Any, node: nodes.Element) -> None:
    tex = node.astext()
    html = picture(tex) if r"\bar" in tex else tex2mathml(tex, as_block=False)
    translator.body.append(html)
    raise nodes.SkipNode


def write_block(translator: Any, node: nodes.Element) -> None:
    """Equations side by side are separate pictures, which a narrow page can stack."""
    pictures = "".join(picture(each) for each in node.astext().split(r"\qquad"))
    translator.body.append(f'<div class="equations">{pictures}</div>')
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("offline", (write_inline, None), (write_block, None))
