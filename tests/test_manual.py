"""The manual's links resolve, and it names exactly what the packages export."""

import re
from importlib import import_module

import pytest

from support.data import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = ("minddial.agents", "minddial.environments", "minddial.orchestration")


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^```.*?^```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not resolves(page, link)] == []


@pytest.mark.parametrize("package", PACKAGES)
def test_the_table_of_public_names_is_what_the_package_exports(package):
    table = text_of(ROOT / "docs" / "python.md").partition(f"| In `{package}` |")[2]
    first_column = re.findall(r"^\|([^|]*)", table.partition("\n\n")[0], re.MULTILINE)
    module = import_module(package)
    assert sorted(re.findall(r"`(\w+)`", "".join(first_column))) == sorted(module.__all__)
    assert all(hasattr(module, name) for name in module.__all__)


def test_examples_import_only_public_names():
    for page in [*PAGES, *(ROOT / "examples").rglob("*.py")]:
        imports = re.findall(r"from (minddial[\w.]*) import (\([^)]*\)|.*)", text_of(page))
        for package, names in imports:
            assert package in PACKAGES, page
            assert set(re.findall(r"\w+", names)) <= set(import_module(package).__all__), page
