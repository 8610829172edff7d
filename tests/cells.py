"""Running a notebook's code without a kernel."""

import linecache

import nbformat


def code_of(path):
    cells = nbformat.read(path, 4).cells
    return [each.source for each in cells if each.cell_type == "code"]


def run_cell(source, names):
    """As IPython does it, so that `inspect` finds the text of its functions."""
    filename = f"<cell {hash(source)}>"
    lines = f"{source}\n".splitlines(keepends=True)
    linecache.cache[filename] = len(source), None, lines, filename
    exec(compile(source, filename, "exec"), names)
