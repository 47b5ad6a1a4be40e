"""Whatever a release offered to other programs is still there, and still takes the same calls.

A name that has moved goes in `lottery/released/names.py`.
"""

import inspect
import json
import pickle
import re
import subprocess
import sys
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from unittest import mock

import pytest
from django.urls import Resolver404

from lottery.released.names import MOVED, SPLIT
from tests.site import kept_names


@pytest.fixture(params=sorted(kept_names.KEPT.glob("*.json")), ids=lambda file: file.stem)
def release(request):
    return json.loads(request.param.read_text())


def assert_none(faults):
    assert not (faults := sorted(faults)), "\n".join(["", *faults])


def takes_every_call(thing, parameters):
    then = inspect.signature(eval(f"lambda {parameters[1:-1]}: None")).parameters.values()
    now = inspect.signature(thing)

    def given(*kinds):
        return [each.name for each in then if each.kind.name in kinds]

    placed, either, named = map(given, ["POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY"])
    needed = {each.name for each in then if each.default is each.empty}
    calls = [
        (placed + either + given("VAR_POSITIONAL") * 9, named + given("VAR_KEYWORD")),
        (placed, either + named),
        ([name for name in placed if name in needed], needed.intersection(either + named)),
    ]
    try:
        bound = [now.bind(*places, **{name: name for name in names}) for places, names in calls]
    except TypeError:
        return False
    # What is passed by position still arrives under its own name.
    return all(bound[0].arguments.get(name, name) == name for name in either)


def test_every_module_function_class_and_constant_still_takes_the_same_calls(release):
    def faults():
        for module, names in release["modules"].items():
            try:
                found = import_module(module)
            except ImportError as error:
                yield f"{module} can't be imported: {error}"
                continue
            for name, parameters in names.items():
                try:
                    thing = reduce(getattr, name.split("."), found)
                except AttributeError:
                    yield f"{module}.{name} is gone"
                    continue
                if parameters and not takes_every_call(thing, parameters):
                    yield f"{module}.{name}{parameters} is now {kept_names.parameters(thing)}"

    assert_none(faults())


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (lambda a, b=1, *, c, d=1: None, True),
        (lambda a, b=1, c=1: None, True),
        (lambda *anything, **else_: None, True),
        (lambda a, b, *, c: None, False),
        (lambda b=1, a=1, *, c: None, False),
        (lambda a, *, b=1, c: None, False),
        (lambda x, b=1, *, c: None, False),
        (lambda a, b=1, *, c, d: None, False),
        (lambda a, b=1: None, False),
    ],
)
def test_a_change_of_parameters_is_noticed_only_if_it_breaks_a_call(now, fits):
    assert takes_every_call(now, "(a, b=0, *, c)") is fits


def test_a_message_queued_for_any_task_still_runs(release):
    now = kept_names.tasks()
    assert_none(
        name
        for name, parameters in release["tasks"].items()
        if name not in now or not takes_every_call(eval(f"lambda {now[name][1:-1]}: 0"), parameters)
    )


@pytest.mark.parametrize("kind", ["tables", "commands", "environment"])
def test_every_column_flag_and_setting_is_still_there(release, kind):
    def flat(entries):
        return {f"{name} {part}" for name, parts in entries.items() for part in ["", *parts]}

    assert_none(flat(release[kind]) - flat(getattr(kept_names, kind)()))


def test_every_address_still_leads_to_the_route_of_its_name(release):
    def faults():
        for url, (name, *parts) in release["routes"].items():
            try:
                name_now, *parts_now = kept_names.resolved(url)
            except Resolver404:
                yield f"{url} is gone"
                continue
            if parts_now != parts or name not in (None, name_now):
                yield f"{url} was {name} {parts}, and is {name_now} {parts_now}"

    assert_none(faults())


def test_no_command_demands_more(release):
    now = kept_names.demands()
    assert_none(
        f"{name} {word}"
        for name, then in release["demands"].items()
        for word in set(now[name]) - set(then)
    )


def fields(part, components, at="", seen=()):
    """Each field's place with "is", and again with each fact about it."""
    if reference := part.get("$ref"):
        if reference not in seen:
            yield from fields(components[reference], components, at, (*seen, reference))
        return
    yield at, "is"
    yield from ((at, f"is {part[key]}") for key in ("type", "operationId") if key in part)
    yield from ((at, f"may be {value}") for value in part.get("enum", ()))
    inside = [(at, each) for key in ("allOf", "oneOf", "anyOf") for each in part.get(key, ())]
    for key in ("properties", "responses", "content"):
        inside += [(f"{at} {name}", each) for name, each in part.get(key, {}).items()]
    for key in ("requestBody", "schema", "items", "additionalProperties"):
        if isinstance(part.get(key), dict):
            inside.append((at if key == "schema" else f"{at} {key}", part[key]))
    for each in part.get("parameters", ()):
        each = components[each["$ref"]] if "$ref" in each else each
        inside.append((f"{at} {each['in']}-parameter-{each['name']}", each))
    if isinstance(required := part.get("required"), list):
        yield from ((f"{at} {name}", "is required") for name in required)
    elif required:
        yield at, "is required"
    for place, each in inside:
        yield from fields(each, components, place, seen)


def test_the_api_has_lost_no_field_and_requires_no_new_one(release):
    def facts(api):
        roots = {**api["operations"], "problem": api["components"]["#/components/schemas/Problem"]}
        return {fact for at, part in roots.items() for fact in fields(part, api["components"], at)}

    def is_demand(at, fact):
        return fact == "is required" and bool(re.search(" requestBody|-parameter-", at))

    then, now = facts(release), facts(kept_names.openapi())
    assert_none(f"no longer: {at} {fact}" for at, fact in then - now if not is_demand(at, fact))
    assert_none(
        f"new: {at} {fact}"
        for at, fact in now - then
        if is_demand(at, fact) and (at.rpartition(" ")[0], "is") in then
    )


def run_alone(program):
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=kept_names.SOURCE, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_every_module_can_be_taken_from_its_old_package(release):
    # In a process of its own, since a module that is already imported would hide a fault.
    pairs = [name.rsplit(".", 1) for name in reversed(release["modules"]) if "." in name]
    lines = [f"from {package} import {module}" for package, module in pairs]
    run_alone("\n".join(["import django", "django.setup()", *lines]))


@pytest.mark.parametrize(
    "module", ["draws.check.typed", "draws.history.preview", "lottery.journal.chain"]
)
def test_pure_rules_are_imported_by_their_old_names_without_django(module):
    run_alone(f"import sys, {module}; {module}.__name__; assert 'django' not in sys.modules")


def test_an_old_name_is_the_present_module_itself():
    from office.audit import services

    with mock.patch("draws.audit.services.run_nightly_audits") as patched:
        assert services.run_nightly_audits is patched
    pickled = b"cdraws.audit.services\nrun_nightly_audits\n."
    assert pickle.loads(pickled) is services.run_nightly_audits
    assert services.__spec__.name == "office.audit.services"


def test_a_star_brings_the_names_that_have_moved_out():
    exec("from draws.tasks import *", names := {})
    assert {"run_schedules", "run_audits", "send_results"} <= names.keys()


def test_a_name_that_never_existed_is_not_found():
    assert find_spec("draws.audit.nothing") is None
    assert not hasattr(import_module("draws.tasks"), "nothing")


def test_the_table_of_old_names_hides_no_file_and_names_no_missing_one():
    def exists(name):
        path = kept_names.SOURCE / name.replace(".", "/")
        return path.with_suffix(".py").exists() or (path / "__init__.py").exists()

    assert_none(filter(exists, MOVED))
    present = {*MOVED.values(), *SPLIT, *(home for homes in SPLIT.values() for home in homes)}
    assert_none(name for name in present if not exists(name))
