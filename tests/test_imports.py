"""A folder is entered through its `__init__`. `lint-imports` checks the layers, and that there is no circle."""

import ast
from importlib import import_module
from pathlib import Path

import exactbeta

ROOT = Path(exactbeta.__file__).parents[1]


def imports_from_other_folders():
    for path in (ROOT / "exactbeta").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("exactbeta."):
                target = ROOT.joinpath(*node.module.split("."))
                if (target if target.is_dir() else target.parent) not in path.parents:
                    yield from ((path.name, node.module, alias.name) for alias in node.names)


def test_every_import_from_another_folder_is_one_that_it_exports():
    found = list(imports_from_other_folders())
    assert found
    assert [entry for entry in found if entry[2] not in getattr(import_module(entry[1]), "__all__", ())] == []
