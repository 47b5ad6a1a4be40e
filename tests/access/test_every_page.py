"""Every page and form that a manager can reach, found by following links."""

import re
from pathlib import Path

import pytest
from django.urls import resolve

from tests.access.crawl import KEYS
from tests.access.text import MARK, WORD

ROOT = Path(__file__).parents[2]


def source_files(pattern):
    folders = ("lottery", "tickets", "draws", "public_site", "office", "games", "templates")
    return [file for folder in folders for file in (ROOT / folder).rglob(pattern)]


def became_markup(answer):
    return answer.is_html and f"<{WORD}" in answer.text


@pytest.fixture
def forms(world, visited):
    """One of each kind."""
    found = [form for _path, _answer, page in visited if page for form in page.forms]
    kinds = {(_match(form).route, *form.values, *form.buttons): form for form in found}
    assert len(kinds) > 10
    return list(kinds.values())


def _match(form):
    return resolve(form.action.partition("?")[0])


def test_stored_text_stays_text_and_no_page_needs_what_the_policy_forbids(world, visited):
    faults, marked = [], 0
    for path, answer, page in visited:
        marked += WORD in answer.text
        if answer.status == 500 or became_markup(answer):
            faults.append(f"{path}: {answer.status} {answer.crash or 'markup'}")
        # The verifier is one file, under a policy that names its scripts by their hashes.
        is_exempt = answer.is_download or path == "/verifier.html"
        for tag, given in page.tags if page and not is_exempt else []:
            is_code = tag == "script" and "json" not in given.get("type", "")
            is_inline = tag == "style" or (is_code and "src" not in given)
            if is_inline or any(re.fullmatch("style|on[a-z]+", name) for name in given):
                faults.append(f"{path}: inline code or style on <{tag}>")
    assert marked > 10
    assert faults == []


def test_text_typed_into_any_form_comes_back_as_text(world, forms):
    faults, echoes = [], 0
    for form in forms:
        for values in form.submissions() if form.texts else []:
            typed = values | dict.fromkeys(form.texts, MARK)
            answer = world.ask("manager", form.method, form.action, typed)
            echoes += f"&lt;{WORD}&gt;" in answer.text
            if answer.status == 500 or became_markup(answer):
                faults.append(f"{form.action}: {answer.status} {answer.crash or 'markup'}")
    assert echoes > 3
    assert faults == []


def test_scripts_never_turn_text_into_markup():
    risky = re.compile(r"\.(inner|outer)HTML\s*\+?=|insertAdjacentHTML|document\.write|\beval\(")
    scripts = source_files("*.js") + source_files("verifier.html")
    assert scripts
    assert [file.name for file in scripts if risky.search(file.read_text())] == []


def test_every_form_that_posts_carries_its_keys(forms):
    assert [form.action for form in forms if form.method == "POST" and form.keys != KEYS] == []


def test_auditor_changes_nothing_with_any_staff_form(world, forms):
    staff = [form for form in forms if form.action.startswith(("/staff/", "/o/"))]
    wrote = {
        _match(form).url_name
        for form in staff
        for values in form.submissions()
        if world.ask("auditor", form.method, form.action, values).wrote
    }
    assert wrote == {"tokens"}


@pytest.mark.slow
def test_no_value_in_any_field_causes_a_server_error(world, forms):
    faults = {}
    for form in forms:
        for name, sent in form.odd_submissions():
            answer = world.ask("manager", form.method, form.action, sent)
            if answer.status == 500:
                faults[form.action, name] = f"{sent.get(name, '')[:30]!r}: {answer.crash!r}"
    assert faults == {}
