"""Showing figures and tables in a notebook, and saving them when XCS_CORE_OUTPUT names a folder."""

import base64
import inspect
import io
import os
import re
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from ...checks import inert
from ...plots.style import styled
from ...results.bootstrap import FEWEST_RUNS

SCREEN_DPI, PRINT_DPI = 100, 200


def output_folder(name: str) -> Path | None:
    root = os.environ.get("XCS_CORE_OUTPUT")
    if not root:
        return None
    folder = Path(root) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@styled
def as_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=SCREEN_DPI, metadata={"Software": None})
    return buffer.getvalue()


def show_figure(
    name: str, figure: Figure, numbers: pd.DataFrame, description: str
) -> None:
    """`description` tells what the picture shows to someone who cannot see it."""
    picture, title = base64.b64encode(as_png(figure)).decode(), figure.get_suptitle()
    metadata = {
        "image/png": {"alt": f"{title}. {description}" if title else description},
        "name": name,
    }
    display(
        {"image/png": picture, "text/plain": title or description},
        metadata=metadata,
        raw=True,
    )
    if folder := output_folder("figures"):
        save_figure(folder, name, figure, numbers)


def figure(name: str, figure: Figure, description: str) -> None:
    """Any Matplotlib figure, with a description for those who cannot see it."""
    show_figure(name, figure, pd.DataFrame(), description)


@styled
def save_figure(folder: Path, name: str, figure: Figure, numbers: pd.DataFrame) -> None:
    figure.savefig(folder / f"{name}.png", dpi=PRINT_DPI)
    figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    if len(numbers):
        numbers.map(inert).to_csv(
            folder / f"{name}.csv", index=False, float_format="%.6g"
        )


def show_markdown(text: str, **other_forms: Any) -> None:
    display({"text/markdown": text, "text/plain": text, **other_forms}, raw=True)


def show_table(table: pd.DataFrame | Iterable[dict[str, Any]], digits: int = 2) -> None:
    """A table whose text does not depend on the version of pandas, so that nbval can compare it."""
    show_markdown(markdown_table(table, digits))


table = show_table


def source(*functions: Callable[..., Any]) -> None:
    """The code of some functions or methods, as it is in the package."""
    code = "\n".join(textwrap.dedent(inspect.getsource(each)) for each in functions)
    show_markdown(f"```python\n{code}```")


def markdown_table(
    table: pd.DataFrame | Iterable[dict[str, Any]], digits: int = 2
) -> str:
    frame = pd.DataFrame(table)
    rules = [
        "--:" if pd.api.types.is_numeric_dtype(frame[name]) else ":--" for name in frame
    ]
    rows = [
        [_cell(value, digits) for value in row] for row in frame.itertuples(index=False)
    ]
    header = [plain(str(name).replace("_", " ")) for name in frame]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rules, *rows))


def plain(text: str) -> str:
    """Text that Markdown, HTML and MathJax all leave as it is."""
    text = re.sub(r"([\\`*\[\]|~]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(text.split()))
    return re.sub(r"<(?! )", "&lt;", text.replace("&", "&amp;")).replace(
        "$", "<span>$</span>"
    )


def listing(table: pd.DataFrame, labels: list[str], value: str, digits: int = 2) -> str:
    """The mean value for each combination of labels, in words."""
    means = table.groupby(labels, sort=False)[value].mean().reset_index()
    return "; ".join(
        f"{', '.join(str(each) for each in names if each != '')}: {mean:.{digits}f}"
        for *names, mean in means.itertuples(index=False)
    )


def span(low: float, high: float, digits: int = 2) -> str:
    return (
        f"needs {FEWEST_RUNS} runs"
        if pd.isna(low)
        else f"{low:.{digits}f} to {high:.{digits}f}"
    )


def percent(share: float) -> str:
    return (
        "" if pd.isna(share) else f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"
    )


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{round(value, digits) + 0.0:.{digits}f}"
    return (
        f"`{value}`"
        if re.fullmatch(r"[01#]{8,}|[01#]*#[01#]*", str(value))
        else plain(str(value))
    )
