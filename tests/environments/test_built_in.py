"""The built-in tasks keep the same contract as anybody's, and have no special place."""

import ast
import re

import pytest

from minddial import environments
from minddial.environments.registry import BUILT_IN
from minddial.orchestration import check_task
from support.data import ROOT

NAMES = re.compile(r"mutual[ _]?friend|casino|deal[ _]?or[ _]?no[ _]?deal|\bmeeting\b", re.I)


@pytest.mark.parametrize("name", BUILT_IN)
def test_passes_every_check(name):
    assert {check.status for check in check_task(name, games=4)} == {"passed"}


def code_of(path):
    """A file's names and strings. Its comments and docstrings may give a task as an example."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def test_nothing_outside_environments_names_a_task():
    paths = [path for top in ("agents", "orchestration") for path in (ROOT / top).rglob("*")]
    texts = {path: code_of(path) for path in paths if path.suffix == ".py"}
    texts |= {p: p.read_text("utf-8") for p in paths if p.suffix in (".jinja", ".js", ".html")}
    assert len(texts) > 50
    assert {path: found for path, text in texts.items() if (found := NAMES.findall(text))} == {}


@pytest.mark.parametrize("folder", ["meeting", "dealornodeal", "bargaining"])
def test_imports_only_the_public_interface(folder):
    paths = list((ROOT / "environments" / folder).glob("*.py"))
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("minddial") for alias in node.names), path
            elif isinstance(node, ast.ImportFrom) and node.level < 2:
                assert not (node.module or "").startswith("minddial"), path
            elif isinstance(node, ast.ImportFrom) and node.module:
                assert (folder, node.module.split(".")[0]) == ("dealornodeal", "bargaining"), path
            elif isinstance(node, ast.ImportFrom):
                assert {alias.name for alias in node.names} <= set(environments.__all__), path
