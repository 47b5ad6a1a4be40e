"""Nothing here names a route: each is found, and held to the rule that it declares."""

import re
from itertools import product

import pytest
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from lottery.accounts.models import Organisation, Role, User
from office.tables.catalogue import TABLES
from tests.access.crawl import Page
from tests.access.routes import all_routes
from tests.access.text import WORD, mark_all_text
from tests.access.world import STAFF, undone
from tests.support.lotteries import start_game
from tests.support.people import hire
from tickets.links.models import NamedLink

LIMITED = ("limited", "elsewhere")
CALLERS = (*STAFF, *LIMITED, "volunteer", "outsider", "nobody")
# Written out afresh, as a second opinion on lottery.accounts.actor.
ADMITTED = {
    "anyone": set(CALLERS),
    "signed_in": set(CALLERS) - {"nobody"},
    "member": {*STAFF, "volunteer"},
    "seller": {"seller", "volunteer", "host", "manager"},
    "host": {"host", "manager"},
    "auditor": {"auditor", "manager"},
    "manager": {"manager"},
}


def undeclared(routes):
    return [str(route) for route in routes if route.access is None]


def is_beyond(route, method, who, rule):
    if "slug" in route.samples:
        return who == "elsewhere" or (route.access.shared and method == "POST")
    return rule != "member" and not route.access.narrowed


def refusal_due(route, method, who):
    """The status that must turn this caller away, or None if the rule lets them in."""
    rule = route.access.read if method == "GET" else route.access.write
    if rule == "anyone":
        return None
    if who == "nobody" or (route.is_api and who == "volunteer"):
        return 401 if route.is_api else 302
    if who == "outsider":
        # Where the address names no organisation, they act in their own.
        return 404 if route.is_scoped and rule != "signed_in" else None
    if who in LIMITED:
        return 403 if rule != "signed_in" and is_beyond(route, method, who, rule) else None
    return None if who in ADMITTED[rule] or (who, method) == ("auditor", "GET") else 403


def test_every_route_declares_its_rule(routes):
    assert len(routes) > 50
    assert undeclared(routes) == []


def test_route_without_a_rule_would_be_caught():
    forgotten = path("forgotten/<int:number>/", lambda request: HttpResponse())
    assert undeclared(all_routes([forgotten])) == ["/forgotten/<number>/"]


def test_staff_addresses_are_for_members(routes):
    staff = [route for route in routes if route.template.startswith(("/staff/", "/o/"))]
    open_to_all = [r for r in staff if {r.access.read, r.access.write} & {"anyone", "signed_in"}]
    assert [str(route) for route in open_to_all if not route.template.endswith(".png")] == []


@pytest.fixture
def each_refusal_drawn_once(monkeypatch):
    """Hundreds of routes show a caller the same page, which takes longer than their guards."""
    drawn = set()

    def render_once(request, template, context, status):
        kind = (request.user.pk, *context.values(), *map(vars(request).get, ("lottery", "actor")))
        if (kind := repr(kind)) in drawn:
            return HttpResponse(status=status)
        drawn.add(kind)
        return render(request, template, context, status=status)

    monkeypatch.setattr("lottery.web.pages.render", render_once)


def probes(world, route):
    # A NUL is refused just after the caller is let in, which spares running the view.
    address = f"{world.address(route)}?probe=%00"
    with undone():
        asked = product(route.methods, CALLERS)
        return [(method, who, world.ask(who, method, address, undo=False)) for method, who in asked]


@pytest.mark.usefixtures("each_refusal_drawn_once")
def test_each_caller_is_let_in_or_turned_away_as_the_rule_says(world, routes):
    faults = []
    for route in routes:
        for method, who, answer in probes(world, route):
            due = refusal_due(route, method, who)
            if due:
                is_right = answer.status == due and not answer.wrote
                is_right &= due != 302 or answer.location.startswith("/sign-in/?next=")
            else:
                # A page that is shared by a crowd ignores its query.
                is_right = answer.status in ((200, 400) if route.access.read == "anyone" else [400])
            if not is_right:
                faults.append(f"{method} {route} as {who}: {answer.status} {answer.crash!r}")
    assert faults == []


@pytest.mark.slow
def test_no_route_fails_for_a_caller_that_it_lets_in(world, routes):
    faults = []
    for route, address in ((route, world.address(route)) for route in routes):
        for method, who in product(route.methods, CALLERS):
            if not refusal_due(route, method, who):
                answer = world.ask(who, method, address)
                if answer.status == 500:
                    faults.append(f"{method} {route} as {who}: {answer.crash!r}")
    assert faults == []


def test_own_organisations_address_does_not_reach_anothers_rows(world, routes):
    private = {route: world.real_values(route) for route in routes if route.access.read != "anyone"}
    own, faults, tried = world.stranger(), [], 0
    for route, rows in private.items():
        for values, method in product(product(*rows.values()), route.methods) if rows else []:
            address = route.path(**own, **dict(zip(rows, values, strict=True)))
            answer = world.ask("stranger", method, address)
            tried += 1
            # A 400 is a body that was refused before the row was looked for.
            if answer.wrote or answer.status not in (400, 404):
                faults.append(f"{method} {address}: {answer.status} {answer.wrote}")
    assert tried > 5
    assert faults == []


def test_nothing_typed_in_one_organisation_shows_in_anothers(world, routes):
    mark_all_text()
    own = world.stranger()
    readable = [route for route in routes if "GET" in route.methods]
    shown = {str(r): world.ask("stranger", "GET", r.path(**own)).text for r in readable}
    assert "Sample New" in shown["/o/<org>/people/"]
    assert [route for route, text in shown.items() if WORD in text] == []


def limited_newcomer(world):
    """Adds a lottery to the sample organisation, and a manager who is limited to it."""
    lottery = start_game(world.people["manager"], "sample-own", name="Sample Own").lottery
    return lottery, hire(world.organisation, Role.MANAGER, "Sample Local", [lottery])


def test_own_lotterys_address_does_not_reach_another_lotterys_rows(world, routes):
    private = {route: world.real_values(route) for route in routes if route.access.read != "anyone"}
    lottery, person = limited_newcomer(world)
    world.admit("local", person)
    own, faults, tried = {"slug": lottery.slug, "org": world.organisation.slug}, [], 0
    unlimited = {world.people[who].user.pk for who in STAFF}
    for route, rows in private.items():
        if "slug" in route.samples and "user_id" in rows:
            # Staff with no limit work for this lottery too.
            rows["user_id"] = set(rows["user_id"]) - unlimited
        for values, method in product(product(*rows.values()), route.methods) if rows else []:
            address = route.path(**own, **dict(zip(rows, values, strict=True)))
            answer = world.ask("local", method, address)
            tried += 1
            is_shared = route.access.shared and method == "GET"
            if answer.wrote or not (answer.status in (400, 403, 404) or is_shared):
                faults.append(f"{method} {address}: {answer.status} {answer.wrote}")
    assert tried > 5
    assert faults == []


def test_limited_staff_are_shown_and_offered_nothing_beyond_their_lotteries(world, routes):
    mark_all_text()
    # These two are the same for every lottery.
    Organisation.objects.update(name="Sample Group")
    NamedLink.objects.all().delete()
    others = list(world.organisation.lotteries.values_list("slug", flat=True))
    lottery, person = limited_newcomer(world)
    User.objects.filter(pk=world.people["manager"].user.pk).update(name="Sample Founder")
    world.admit("local", person)
    own = {"slug": lottery.slug, "org": world.organisation.slug}
    staff = [r for r in routes if "GET" in r.methods and r.access.read != "anyone"]
    paths = [route.path(**own) for route in staff]
    paths += [f"/api/v1/lotteries/sample-own/tables/{table.name}/" for table in TABLES]
    shown = {path: world.ask("local", "GET", path) for path in paths}
    assert "Sample Own" in shown["/o/demo/comparison/"].text
    assert "Sample Local" in shown["/o/demo/people/"].text
    foreign = re.compile("|".join([WORD, *(f"/(staff|l)/{slug}/" for slug in others)]))
    assert [path for path, answer in shown.items() if foreign.search(answer.text)] == []
    links = {
        link.partition("?")[0]
        for path, answer in shown.items()
        if answer.is_html and answer.status == 200
        for link in Page(path, answer.text).links
        if link.startswith("/o/")
    }
    assert [link for link in links if world.ask("local", "GET", link).status == 403] == []
