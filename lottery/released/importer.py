"""Lets a program written against an earlier release import everything by its old name."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType

from lottery.released.names import MOVED, SPLIT


class OldNames(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (now := _present_name(name)) and (present := find_spec(now)):
            if present.submodule_search_locations is None:
                return ModuleSpec(name, _Alias(now))
            # An empty package of its own, since its modules may have gone different ways.
            return ModuleSpec(name, None, is_package=True)
        if name in SPLIT and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _Split(name, spec.origin)
            return spec
        return None


def _present_name(name: str) -> str | None:
    # Each app and subject once listed its own routes.
    if name.endswith(".urls") and name.startswith(("lottery.", "tickets.", "draws.")):
        return None if name == "lottery.site.urls" else "lottery.site.urls"
    old = max((old for old in MOVED if f"{name}.".startswith(f"{old}.")), key=len, default=None)
    return old and MOVED[old] + name.removeprefix(old)


class _Alias(Loader):
    """Both names give the one module, so its models and tasks are registered once."""

    def __init__(self, present_name: str) -> None:
        self.present_name = present_name

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self.present_name)


class _Split(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_moved_out, self.name)


def _moved_out(module: str, name: str) -> object:
    if name == "__all__" or not name.startswith("_"):
        homes = [vars(import_module(home)) for home in [module, *SPLIT[module]]]
        if name == "__all__":
            return [each for home in homes for each in home if not each.startswith("_")]
        for home in homes:
            if name in home:
                return home[name]
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
