"""`make site`: the README, the committed notebooks and the docs as web pages."""

import sys
from pathlib import Path

from xcs_core import __version__

sys.path.insert(0, str(Path(__file__).parent))

project = "xcs-core"
html_title = project
release = __version__
author = "the xcs-core contributors"
extensions = [
    "myst_nb",
    "contents",
    "finding",
    "maths",
    "layout",
    "downloads",
    "live.pages",
]
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "notebooks/*.ipynb"]
exclude_patterns = [".*", "build", "out"]  # or Sphinx walks through all of them
root_doc = "README"
html_extra_path = ["index.html"]
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_context = {"default_mode": "auto"}
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_show_copyright = False
html_copy_source = False
html_math_renderer = "offline"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_mime_priority_overrides = [("html", "text/markdown", 0)]
suppress_warnings = ["mystnb.unknown_mime_type"]
