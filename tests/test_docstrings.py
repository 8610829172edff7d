"""Each public function's docstring gives its parameters and what it returns."""

import inspect
import re

import pytest

import xcs_core as xc

CLASSES = xc.Maze, xc.Task, xc.XCS, xc.Schedule, xc.Result, xc.Agent
FUNCTIONS = [
    *(
        getattr(module, name)
        for module in (xc, xc.show, xc.notebook)
        for name in module.__all__
    ),
    *(
        each
        for each in vars(xc.measures).values()
        if inspect.getmodule(each) is xc.measures
    ),
    *(getattr(kind, name) for kind in CLASSES for name in dir(kind)),
    xc.claim("S1").run,
    xc.claim("S1").judge,
]
PUBLIC = [
    each
    for each in FUNCTIONS
    if (inspect.isfunction(each) or inspect.ismethod(each))
    and not each.__name__.startswith("_")
]


@pytest.mark.parametrize("function", PUBLIC, ids=lambda each: each.__qualname__)
def test_a_docstring_is_whole(function):
    signature = inspect.signature(function)
    text = inspect.getdoc(function)
    arguments = text.partition("Args:")[2].partition("Returns:")[0]
    listed = ", ".join(re.findall(r"(?m)^    (\w[\w, ]*):", arguments))
    assert set(re.findall(r"\w+", listed)) == signature.parameters.keys() - {"self"}
    assert ("Returns:" in text) == (signature.return_annotation not in (None, "None"))
