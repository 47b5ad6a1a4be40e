"""What each release let other programs use. `make keep-backup` writes this release's file.

It describes whichever code Python finds first, so it imports nothing from the tests.
"""

import ast
import enum
import inspect
import json
import os
import re
import tomllib
from functools import cached_property
from importlib import import_module
from itertools import product
from pathlib import Path

import django
from django.apps import apps
from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import get_resolver, resolve

import lottery

KEPT = Path(__file__).with_name("names")
SOURCE = Path(lottery.__file__).parents[1]
PROJECT = tomllib.loads((SOURCE / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
URLS = "lottery.site.urls"
_PROSE = {"description", "summary", "title", "tags", "example", "examples"}


def sources():
    return sorted(file for package in PACKAGES for file in (SOURCE / package).rglob("*.py"))


def modules():
    """Each module's public names. A function, class or method comes with its parameters."""
    found = {}
    for file in sources():
        name = ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
        if ".migrations" not in name and not name.startswith("lottery.released"):
            found[name] = dict(_defined(ast.parse(file.read_text()), import_module(name)))
            if name.endswith(".urls"):
                found[name] = {"urlpatterns": None}
    return found


def _defined(tree, owner, prefix=""):
    for node in tree.body:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                if not node.name.startswith("_") and hasattr(owner, node.name):
                    thing = getattr(owner, node.name)
                    yield prefix + node.name, parameters(thing)
                    if isinstance(node, ast.ClassDef):
                        yield from _defined(node, thing, f"{prefix}{node.name}.")
            case ast.Assign() | ast.AnnAssign() if not prefix or isinstance(owner, enum.EnumType):
                for part in ast.walk(node):
                    stored = isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
                    if stored and not part.id.startswith("_") and hasattr(owner, part.id):
                        yield prefix + part.id, None


def parameters(thing):
    """Like "(week, /, count=0, *, by)", where 0 stands for any default. None if it isn't called."""
    if isinstance(thing, property | cached_property | enum.EnumType) or not callable(thing):
        return None
    if isinstance(thing, type):
        # A constructor that comes from a library is that library's to keep.
        maker = next(kind for kind in thing.__mro__ if {"__init__", "__new__"} & set(vars(kind)))
        if maker.__module__.partition(".")[0] not in PACKAGES:
            return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in inspect.signature(thing).parameters.values()
    ]
    return str(inspect.Signature(bare))


def tasks():
    from lottery.site.celery import app

    app.loader.import_default_modules()
    ours = sorted(name for name in app.tasks if not name.startswith("celery."))
    return {name: parameters(app.tasks[name].run) for name in ours}


def tables():
    return {
        model._meta.db_table: sorted(field.column for field in model._meta.local_concrete_fields)
        for model in apps.get_models(include_auto_created=True)
        if model.__module__.partition(".")[0] in PACKAGES
    }


def routes():
    """An example of each address, and what it resolves to."""
    return {url: resolved(url) for url in _examples(get_resolver(URLS).url_patterns)}


def resolved(url):
    match = resolve(url, URLS)
    return [match.url_name, *sorted(match.kwargs)]


def _examples(entries):
    for entry in entries:
        parts = re.split(r"(\(\?P<.*?\)|<.*?>)", str(entry.pattern).strip("^$"))
        rests = [url[1:] for url in _examples(getattr(entry, "url_patterns", []))] or [""]
        yield from map("".join, product("/", *map(_samples, parts), rests))


def _samples(part):
    if group := re.fullmatch(r"\(\?P<\w+>(.*)\)", part):
        guesses = ["sample", "7", "a" * 64, *group[1].split("|")]
        return [guess for guess in guesses if re.fullmatch(group[1], guess)]
    if part.startswith("<"):
        return ["7" if part.startswith("<int:") else "sample"]
    return [part.replace("\\", "")]


def commands():
    """Each command's flags, its arguments by position, and the choices that they offer."""
    return {name: sorted(word for word, _ in arguments(name)) for name in _our_commands()}


def demands():
    return {name: [word for word, needed in arguments(name) if needed] for name in _our_commands()}


def _our_commands():
    return sorted(name for name, app in get_commands().items() if app.split(".")[0] in PACKAGES)


def arguments(name):
    def actions(command):
        return command.create_parser("chase-the-ace", name)._actions

    shared = {action.dest for action in actions(BaseCommand())}
    place = 0
    for action in actions(load_command_class(get_commands()[name], name)):
        if action.dest not in shared:
            place += not action.option_strings
            for word in action.option_strings or [f"argument {place}"]:
                yield word, action.required
                yield from ((f"{word} {choice}", False) for choice in action.choices or ())


def environment():
    named = re.compile(r'"(CHASE_[A-Z_]+|DATABASE_URL|CELERY_BROKER_URL)"')
    return {name: [] for file in sources() for name in named.findall(file.read_text())}


def openapi():
    from drf_spectacular.generators import SchemaGenerator

    schema = _without_prose(SchemaGenerator(urlconf=URLS).get_schema(public=True))
    operations = {
        f"{method.upper()} {path}": operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }
    for operation in operations.values():
        # Every failure has the one shape, which is among the components.
        answers = operation["responses"].items()
        operation["responses"] = {status: body for status, body in answers if status < "400"}
    components = {
        f"#/components/{kind}/{name}": part
        for kind, parts in schema["components"].items()
        for name, part in parts.items()
    }
    return {"operations": operations, "components": components}


def _without_prose(part, *, of_fields=False):
    if isinstance(part, list | tuple):
        return [_without_prose(each) for each in part]
    if isinstance(part, dict):
        return {
            key: _without_prose(value, of_fields=key == "properties" and not of_fields)
            for key, value in part.items()
            if of_fields or key not in _PROSE
        }
    return part


def keep(file):
    """One line for each module, route or operation, so that two releases can be compared by eye."""
    parts = (modules, tasks, tables, routes, commands, demands, environment)
    sections = []
    for heading, entries in ({part.__name__: part() for part in parts} | openapi()).items():
        lines = (
            f"{json.dumps(name)}:{json.dumps(entries[name], separators=(',', ':'))}"
            for name in sorted(entries)
        )
        sections.append(f'"{heading}":{{\n' + ",\n".join(lines) + "\n}")
    file.write_text("{\n" + ",\n".join(sections) + "\n}\n")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "lottery.site.settings"
    os.environ["CHASE_SECRET_KEY"] = "only-for-reading-names"
    django.setup()
    KEPT.mkdir(exist_ok=True)
    keep(made := KEPT / f"{PROJECT['project']['version']}.json")
    print(f"Kept {made}")
