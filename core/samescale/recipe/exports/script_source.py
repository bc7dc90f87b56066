"""Copy modules of `exports.script` into a script that runs without Samescale."""

import ast
import inspect
import textwrap
from collections.abc import Sequence
from types import ModuleType

_OWN = "samescale.recipe.exports.script"


def copied(modules: Sequence[ModuleType]) -> tuple[list[str], str]:
    """Their imports, and their code. A constant that they take from Samescale is written out."""
    imports = []
    constants: dict[str, object] = {}
    bodies = []
    for module in modules:
        source = inspect.getsource(module)
        heads = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in heads:
            origin = node.module or "" if isinstance(node, ast.ImportFrom) else ""
            if not origin:
                imports.append(ast.unparse(node))
            elif not origin.startswith("samescale"):
                imports += [f"from {origin} import {alias.name}" for alias in node.names]
            elif not origin.startswith(_OWN):
                constants |= {alias.name: getattr(module, alias.name) for alias in node.names}
        bodies.append("\n".join(source.split("\n")[heads[-1].end_lineno :]).strip())
    written = "".join(constant(name, value) for name, value in constants.items())
    return imports, written + "\n\n\n".join(bodies) + "\n"


def constant(name: str, value: object) -> str:
    """For our own tables. A set is sorted, so that one recipe always gives the same script."""
    items = ", ".join(map(repr, sorted(value))) if isinstance(value, set) else repr(value)[1:-1]
    lines = textwrap.wrap(items, 116, break_on_hyphens=False, break_long_words=False)
    return f"{name} = {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"
