"""Nothing here names a route: each is found, and held to the rule that it declares."""

from itertools import product

from django.http import HttpResponse
from django.urls import path

from tests.access.routes import all_routes
from tests.access.text import WORD, mark_all_text
from tests.access.world import STAFF

CALLERS = (*STAFF, "volunteer", "outsider", "nobody")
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


def test_each_caller_is_let_in_or_turned_away_as_the_rule_says(world, routes):
    faults = []
    for route in routes:
        address = world.address(route)
        for method, who in product(route.methods, CALLERS):
            due, answer = refusal_due(route, method, who), world.ask(who, method, address)
            sent_to_sign_in = answer.location.startswith("/sign-in/?next=")
            if due is None:
                asked_who = sent_to_sign_in or (answer.status == 401 and not route.own_token)
                is_right = answer.status != 500 and not asked_who
            else:
                is_right = (answer.status, sent_to_sign_in) == (due, due == 302)
                is_right &= not answer.wrote
            if not is_right:
                faults.append(f"{method} {route} as {who}: {answer.status} {answer.crash!r}")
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
