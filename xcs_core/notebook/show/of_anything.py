"""Showing figures and tables, and saving them when XCS_CORE_OUTPUT names a folder."""

import base64
import inspect
import io
import os
import re
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import mistune
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from ...checks import inert
from ...plots.style import save_with_truetype
from ...results.bootstrap import FEWEST_RUNS
from ...results.capping import percent

SCREEN_DPI = 100
PRINT_DPI = 200
CONDITION = re.compile(r"[01#]{8,}|[01#]*#[01#]*")
MARKDOWN_MARK = re.compile(r"[\\`*\[\]|~]|(?<!\w)_|_(?!\w)")
# Such as "3.50", "≥ 12.50" or "≥ 2.09 (1.0% capped)".
NUMBER = re.compile(r"([≥≤≈] )?-?\d+\.\d+( \(.*\))?")
NOT_IN_FILE_NAMES = re.compile(r'[/\\:*?"<>|]')
CAPPED = "*Where tests were capped, a mean of steps or its ratio is a lower bound.*"

Table = pd.DataFrame | Iterable[dict[str, Any]]


def output_folder(name: str) -> Path | None:
    root = os.environ.get("XCS_CORE_OUTPUT")
    if not root:
        return None
    folder = Path(root) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def as_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    # The figure's own savefig may set rcParams, and this runs on a slider's thread.
    Figure.savefig(
        figure, buffer, format="png", dpi=SCREEN_DPI, metadata={"Software": None}
    )
    return buffer.getvalue()


def show_figure(
    name: str, figure: Figure, numbers: pd.DataFrame, description: str
) -> None:
    """`description` tells what the picture shows to someone who cannot see it."""
    picture = base64.b64encode(as_png(figure)).decode()
    title = figure.get_suptitle()
    alt = f"{title}. {description}" if title else description
    display(
        {"image/png": picture, "text/plain": title or description},
        metadata={"image/png": {"alt": alt}, "name": name},
        raw=True,
    )
    if folder := output_folder("figures"):
        engine = figure.get_layout_engine()
        figure.set_layout_engine(None)  # it has just been laid out, which is slow
        save_figure(folder, name, figure, numbers)
        figure.set_layout_engine(engine)


def figure(name: str, figure: Figure, description: str) -> None:
    """Show any Matplotlib figure.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        figure: the figure.
        description: what it shows, for those who cannot see it.
    """
    show_figure(name, figure, pd.DataFrame(), description)


def save_figure(folder: Path, name: str, figure: Figure, numbers: pd.DataFrame) -> None:
    name = NOT_IN_FILE_NAMES.sub(lambda mark: quote(mark[0], safe=""), name)
    folder.mkdir(exist_ok=True)
    figure.savefig(folder / f"{name}.png", dpi=PRINT_DPI)
    save_with_truetype(figure, folder / f"{name}.pdf", metadata={"CreationDate": None})
    if len(numbers):
        numbers = numbers.map(inert).rename(columns=inert)
        numbers.to_csv(folder / f"{name}.csv", index=False, float_format="%.6g")


def show_markdown(text: str, **other_forms: Any) -> None:
    display({"text/markdown": text, "text/plain": text, **other_forms}, raw=True)


def show_with_tables(text: str, **other_forms: Any) -> None:
    """Not every reader of Markdown knows tables, so they go as HTML too."""
    show_markdown(text, **{"text/html": mistune.html(text)}, **other_forms)


def show_table(table: Table, digits: int = 2) -> None:
    """Show rounded numbers, as text that nbval can compare.

    Args:
        table: a DataFrame, or rows as dicts. A column whose name starts with "capped"
            is a share of capped tests.
        digits: after the decimal point.
    """
    frame = pd.DataFrame(table)
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)  # its rows have labels
    shares = frame.select_dtypes(float).filter(regex="^capped")
    text = markdown_table(frame.assign(**shares.map(percent)), digits)
    if (shares > 0).any(axis=None):
        text += f"\n\n{CAPPED}"
    show_with_tables(text)


table = show_table


def source(*functions: Callable[..., Any]) -> None:
    """Show code as it is in the package.

    Args:
        functions: functions or methods.
    """
    code = "\n".join(textwrap.dedent(inspect.getsource(each)) for each in functions)
    show_markdown(f"```python\n{code}```")


def markdown_table(table: Table, digits: int = 2) -> str:
    frame = pd.DataFrame(table)
    return frame.map(_cell, digits=digits).to_markdown(
        headers=[plain(str(name).replace("_", " ")) for name in frame],
        colalign=[_alignment(column) for _, column in frame.items()],
        index=False,
        disable_numparse=True,
    )


def plain(text: str) -> str:
    """Text that Markdown, HTML and MathJax all leave as it is."""
    text = MARKDOWN_MARK.sub(r"\\\g<0>", " ".join(text.split()))
    text = re.sub(r"<(?! )", "&lt;", text.replace("&", "&amp;"))
    return text.replace("$", "<span>$</span>")


def listing(table: pd.DataFrame, labels: list[str], value: str) -> str:
    """The mean value for each combination of labels, in words."""
    means = table.groupby(labels, sort=False)[value].mean().reset_index()
    entries = []
    for *names, mean in means.itertuples(index=False):
        label = ", ".join(str(name) for name in names if name != "")
        entries.append(f"{label}: {mean:.2f}")
    return "; ".join(entries)


def span(low: float, high: float, digits: int = 2) -> str:
    if pd.isna(low):
        return f"needs {FEWEST_RUNS} runs"
    return f"{low:.{digits}f} to {high:.{digits}f}"


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:z.{digits}f}"
    return f"`{value}`" if CONDITION.fullmatch(str(value)) else plain(str(value))


def _alignment(column: pd.Series) -> str:
    numeric = pd.api.types.is_numeric_dtype(column)
    return (
        "right"
        if numeric or all(NUMBER.fullmatch(str(each)) for each in column)
        else "left"
    )
