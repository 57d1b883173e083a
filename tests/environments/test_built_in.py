"""The built-in tasks keep the same contract as anybody's, and have no special place."""

import ast
import re
from importlib.util import resolve_name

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


def imports_in(path):
    """The full dotted name of everything that a source file imports."""
    package = ".".join(["minddial", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", [*BUILT_IN, "bargaining"])
def test_imports_only_the_public_interface(folder):
    allowed = {*environments.__all__, folder}
    if folder in ("casino", "dealornodeal"):
        allowed.add("bargaining")
    paths = list((ROOT / "environments" / folder).rglob("*.py"))
    assert paths
    for path in paths:
        for name in imports_in(path):
            if name.startswith("minddial"):
                assert name.removeprefix("minddial.environments.").split(".")[0] in allowed, path
