"""A stored belief graph as a networkx object, and as files for other tools."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    import networkx as nx

    from .events import GraphData

# XML cannot hold these, even escaped, or a terminal would obey them, or they reorder a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SHAPES = {"player": "house", "belief": "box", "slot": "folder", "utterance": "note"}
_COLOURS = {"agrees": "darkgreen", "conflicts": "red", "changed": "darkorange"}


def to_networkx(data: "GraphData") -> "nx.MultiDiGraph[str]":
    import networkx as nx

    # A copy, because networkx adopts the dictionaries that it is given.
    graph = nx.node_link_graph(json.loads(json.dumps(data)), edges="edges")
    return cast("nx.MultiDiGraph[str]", graph)


def export(data: "GraphData", form: str) -> str:
    if form == "json":
        return json.dumps(data)
    import networkx as nx

    printable = _printable(data)
    # An edge's key becomes its GraphML id, which must be unique in the whole file.
    printable["edges"] = [edge | {"key": n} for n, edge in enumerate(printable["edges"])]
    graph = to_networkx(printable)
    lines: Iterable[str] = nx.generate_graphml(graph) if form == "graphml" else _dot_lines(graph)
    return "\n".join(lines)


def without_controls(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _printable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return without_controls(value) if isinstance(value, str) else value


def _dot_lines(graph: "nx.MultiDiGraph[str]") -> list[str]:
    lines = ["digraph beliefs {", "  rankdir=LR;"]
    for node, data in graph.nodes(data=True):
        shape = _SHAPES.get(data["kind"], "ellipse")
        lines.append(f"  {_quoted(node)} [{_attributes(data | {'shape': shape})}];")
    for source, target, data in graph.edges(data=True):
        # To Graphviz a weight is a whole number that pulls nodes together.
        shown = {("probability" if name == "weight" else name): v for name, v in data.items()}
        shown["label"] = f"{data['weight']:.2f}" if "weight" in data else data["kind"]
        shown["color"] = _COLOURS.get(data["kind"], "gray40")
        lines.append(f"  {_quoted(source)} -> {_quoted(target)} [{_attributes(shown)}];")
    return [*lines, "}"]


def _attributes(data: dict[str, object]) -> str:
    return ", ".join(f"{name}={_quoted(value)}" for name, value in data.items())


def _quoted(value: object) -> str:
    # Graphviz reads entities like &lt; in any string.
    text = str(value).replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
    return f'"{text}"'
