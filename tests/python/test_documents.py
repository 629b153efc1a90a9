"""The docstrings, the manual's snippets and the examples all run, and the stub matches the module."""

import ast
import doctest
import importlib
import runpy
from pathlib import Path

import numpy as np
import pytest
import treefold
from manual import snippets

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["treefold", "treefold.torch"])
def test_everything_public_has_an_example_that_is_right(name):
    names = {"np": np, "treefold": treefold}
    if name == "treefold.torch":
        names["torch"] = pytest.importorskip("torch")
    module = importlib.import_module(name)
    runner = doctest.DocTestRunner()
    for item in [
        *(getattr(module, public) for public in module.__all__ if public not in ("__version__", "Device")),
        treefold,
    ]:
        test = doctest.DocTestParser().get_doctest(item.__doc__, dict(names), item.__name__, None, 0)
        assert test.examples, item.__name__
        assert runner.run(test).failed == 0


@pytest.mark.parametrize(
    "snippet",
    [snippet for snippet in snippets("python") if "mpi4py" not in snippet.text],  # test_mpi.py has the rest
    ids=lambda snippet: snippet.name,
)
def test_the_manual(snippet):
    if "import torch" in snippet.text:
        pytest.importorskip("torch")
    exec(snippet.text, {})


@pytest.mark.parametrize("name", ["top_p_sampling", "batch_invariant_norm", "graph_aggregation"])
def test_examples(name):
    if name == "graph_aggregation":
        pytest.importorskip("torch")
    assert runpy.run_path(str(ROOT / "examples" / f"{name}.py"))["main"]() == 0


def test_the_stub_names_what_the_module_has():
    stub = ast.parse(Path(treefold.__file__).with_name("_core.pyi").read_text(encoding="utf-8"))
    declared = {
        getattr(node, "name", None) or node.target.id
        for node in stub.body
        if not isinstance(node, (ast.Import, ast.ImportFrom))
    }
    assert declared == {name for name in dir(treefold._core) if not name.startswith("_")}
