"""A group of venues: limited staff, copies, a logo for each, and the comparison."""

import base64
import re
from importlib import import_module
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from lottery.accounts.models import Membership, Role, User
from lottery.errors import Limited
from lottery.people.invitations import invite
from lottery.people.till_passes import issue_till_pass, join_till
from lottery.weeks.models import Lottery
from office.counts.keeping import count_lottery
from office.reports import mail as reminding
from public_site.mail.managers import managers
from tests.access.routes import all_routes
from tests.lottery.test_branding import encoded, picture
from tests.support.bank import Treasurer
from tests.support.lotteries import Game, ok, refused, start_game
from tests.support.people import PASSWORD, hire
from tickets.rolls.issuing import roll_sellers

API = "/api/v1/"


@pytest.fixture
def north(manager):
    return start_game(manager, "north", name="Sample North")


@pytest.fixture
def south(manager):
    return start_game(manager, "south", name="Sample South")


@pytest.fixture
def local(organisation, north, south):
    """The manager of north alone."""
    return hire(organisation, Role.MANAGER, "Sample Local", [north.lottery])


def limit(by, person, lotteries):
    return by.api.post(f"{API}members/{person.user.pk}/lotteries/", {"lotteries": lotteries})


def slugs(person):
    return [each["slug"] for each in ok(person.api.get(f"{API}lotteries/"))]


def test_limit_applies_at_once_to_a_session_and_a_token_and_can_be_lifted(
    manager, seller, north, south
):
    assert seller.pages.get("/staff/south/till/").status_code == 200
    assert slugs(seller) == ["north", "south"]
    page = f"/o/branch-85/people/{seller.user.pk}/"
    both = manager.pages.post(page, {"limit": "", "reach": ["all", north.lottery.pk]})
    assert "Tick either all of them" in both.text
    assert "Choose at least one" in manager.pages.post(page, {"limit": ""}).text
    saved = manager.pages.post(page, {"limit": "", "reach": north.lottery.pk}, follow=True)
    assert "Only for: Sample North" in saved.text

    assert seller.pages.get("/staff/south/till/").status_code == 403
    refused(Game(seller, "south").post("sales", {"quantity": 1}), "limited", 403)
    assert seller.pages.get("/").url == "/staff/north/till/"
    assert slugs(seller) == ok(seller.api.get(f"{API}me/"))["lotteries"] == ["north"]
    assert seller.user not in roll_sellers(south.lottery)
    code = issue_till_pass(lottery=south.lottery, by=manager.actor)
    assert seller.pages.get(urlsplit(code.url).path).status_code == 200

    for bad in ([], ["nowhere"]):
        refused(limit(manager, seller, bad), "invalid", 400)
    assert ok(limit(manager, seller, None))["lotteries"] is None
    assert seller.pages.get("/staff/south/till/").status_code == 200
    log = manager.pages.get("/staff/north/books/tables/log/").text
    assert f"Limited account {seller.user.pk} to: Sample North." in log and "every lottery" in log


def test_limit_adds_no_query_to_a_sale(manager, local):
    counts = []
    for person in (manager, local):
        (game := Game(person, "north")).sell()
        with CaptureQueriesContext(connection) as queries:
            game.sell()
        counts.append(len(queries))
    assert counts[0] == counts[1] > 0


def test_limited_manager_runs_their_own_people_and_widens_nobody(
    organisation, manager, seller, local, north, south
):
    own = hire(organisation, Role.SELLER, "Sample Own", [north.lottery])
    wider = hire(organisation, Role.SELLER, "Sample Wider", [north.lottery, south.lottery])
    operator = hire(organisation, Role.SELLER, "Sample Operator", [north.lottery])
    User.objects.filter(pk=operator.user.pk).update(is_operator=True)
    here, there = (
        join_till(link=issue_till_pass(lottery=game.lottery, by=manager.actor).link, name=name)
        for game, name in ((north, "Sample Here"), (south, "Sample There"))
    )
    listed = {each["id"] for each in ok(local.api.get(f"{API}members/"))}
    assert listed == {local.user.pk, own.user.pk, here.user_id}
    for other in (manager, seller, wider, operator, there):
        for step in ("role", "remove", "reset-link", "lotteries"):
            body = {"role": {"role": "host"}, "lotteries": {"lotteries": ["north"]}}.get(step)
            refused(local.api.post(f"{API}members/{other.user.pk}/{step}/", body), "not_found", 404)
    for person in (local, own):
        for reach in (None, ["south"], ["north", "south"]):
            refused(limit(local, person, reach), "limited", 403)
    theirs = ok(manager.api.get(f"{API}tokens/"))[0]["id"]
    refused(local.api.post(f"{API}tokens/{theirs}/revoke/"), "not_found", 404)
    token = ok(local.api.post(f"{API}tokens/", {"name": "Mine"}), 201)["token"]
    bearer = {"Authorization": f"Bearer {token}"}
    refused(Client(headers=bearer).get(f"{API}lotteries/south/settings/"), "limited", 403)

    invitations, asked = f"{API}invitations/", {"email": "new@example.org", "role": "manager"}
    refused(local.api.post(invitations, asked | {"lotteries": ["south"]}), "limited", 403)
    boss = asked | {"email": "boss@example.org"}
    wide = ok(manager.api.post(invitations, boss), 201)
    refused(local.api.post(invitations, boss), "already_invited")
    refused(local.api.post(f"{invitations}{wide['id']}/withdraw/"), "not_found", 404)
    link = urlsplit(ok(local.api.post(invitations, asked | {"lotteries": None}), 201)["url"]).path
    assert [each["lotteries"] for each in ok(local.api.get(invitations))] == [["north"]]
    assert "Only for: Sample North" in Client().get(link).text
    Client().post(link, {"name": "Sample New", "password": PASSWORD})
    assert Membership.objects.get(user__email=asked["email"]).reach == [north.lottery.pk]

    reset = ok(local.api.post(f"{API}members/{own.user.pk}/reset-link/"), 201)["url"]
    ok(limit(manager, own, None))
    assert Client().get(urlsplit(reset).path).status_code == 404


def test_one_manager_always_has_every_lottery_and_a_narrowed_one_keeps_no_wider_link(
    organisation, manager, local, north
):
    me = f"{API}members/{manager.user.pk}/"
    refused(limit(manager, manager, ["north"]), "last_manager")
    refused(manager.api.post(f"{me}role/", {"role": "host"}), "last_manager")
    refused(manager.api.post(f"{me}remove/"), "last_manager")
    ok(limit(manager, local, None))
    form = {"email": "a@example.org", "role": "host", "reach": "all"}
    manager.pages.post("/o/branch-85/people/", form)
    assert organisation.links.get().reach is None
    own = {"limit": "", "reach": north.lottery.pk}
    asked = manager.pages.post(f"/o/branch-85/people/{manager.user.pk}/", own)
    assert "You keep 1 of your 2 lotteries" in asked.text
    ok(limit(local, manager, ["north"]))
    assert not organisation.links.exists()
    # This actor was read before the limit, as by a request that waited for its turn.
    with pytest.raises(Limited):
        reach = frozenset([0])
        invite(
            organisation=organisation,
            email="b@x.org",
            role=Role.HOST,
            reach=reach,
            by=manager.actor,
        )


def test_limit_and_logo_follow_a_lottery_into_practice_and_its_next_game(manager, local, south):
    game, other = (
        Game(local, "north"),
        hire(local.membership.organisation, Role.HOST, only=[south.lottery]),
    )
    ok(game.post("logo", {"logo": encoded(picture())}))
    practice = game.post("practice").json()["slug"]
    game.play_week("AS")
    ok(game.post("next-game", {"slug": "north-2"}), 201)
    for slug in (practice, "north-2"):
        assert Game(local, slug).get("logo")["is_own"]
        assert other.pages.get(f"/staff/{slug}/").status_code == 403
    assert ok(limit(manager, other, ["north-2"]))["lotteries"] == ["north", "north-2"]

    series = dict(Lottery.objects.values_list("slug", "first_game"))
    Lottery.objects.update(first_game=None)
    with connection.cursor() as cursor:
        cursor.execute(import_module("lottery.migrations.0015_venues").JOIN_SERIES)
    assert dict(Lottery.objects.values_list("slug", "first_game")) == series


def test_mail_about_a_lottery_goes_only_to_its_own_managers(manager, local, north, south, smtp):
    assert set(managers(north.lottery.activity.first())) == {manager.user, local.user}
    assert set(managers(south.lottery.activity.first())) == {manager.user}
    ok(south.post("licence", {"expires_on": str(south.lottery.today())}))
    reminding.remind_managers()
    told = {mail["To"] for mail in smtp.deliver() if "Sample South" in mail["Subject"]}
    assert told == {manager.user.email}


def test_shared_bank_account_and_the_organisations_log_stay_out_of_pages_and_exports(
    manager, seller, local, north, south
):
    def export(person):
        answer = person.api.get(f"{API}lotteries/north/export.zip")
        with ZipFile(BytesIO(answer.getvalue())) as bundle:
            return b"".join(map(bundle.read, bundle.namelist()))

    ok(manager.api.post(f"{API}members/{seller.user.pk}/role/", {"role": "host"}))
    Treasurer(south).upload(",Sample payer,5.00,876.54", heading="Date,Description,Amount,Balance")
    account, game = south.get("bank/account")["account"]["id"], Game(local, "north")
    assert game.get("bank/account")["choices"] == []
    refused(game.post("bank/account", {"account": account}), "invalid", 400)
    ok(north.post("bank/account", {"account": account}))

    refused(game.post("bank/account"), "limited", 403)
    for route in all_routes():
        if "/bank/" in route.template and "GET" in route.methods:
            client = local.api if route.is_api else local.pages
            assert client.get(route.path(slug="north")).status_code == 403, route
    for path in ("tables/bank-lines/", "tables/bank-lines.csv"):
        refused(local.api.get(f"{API}lotteries/north/{path}"), "limited", 403)
    assert "Bank statement" not in local.pages.get("/staff/north/books/tables/").text
    ok(south.post("bank/reconciliation"), 201)
    assert "Left out of this copy" in game.post("reports").text
    for path in (f"{API}lotteries/north/", "/staff/north/books/"):
        for page in ("reports/1/", "reports/draft/", "tables/log/"):
            whole, own = (
                (person.api if API in path else person.pages).get(path + page).text
                for person in (manager, local)
            )
            assert "876.54" in whole and "876.54" not in own, path + page
    whole, own = export(manager), export(local)
    for private in (b"Sample payer", b"role_changed", b"876.54"):
        assert private in whole and private not in own
    assert b"created" in own

    ok(limit(manager, local, ["north", "south"]))
    assert b"Sample payer" in export(local)
    assert local.pages.get("/staff/north/books/bank/").status_code == 200


def test_copy_has_the_rules_and_none_of_the_venues_own_affairs(manager, game, shop):
    ok(game.post("settings", {"licence_number": "L-1", "place": "Sample Hall"}))
    ok(game.post("logo", {"logo": encoded(picture())}))
    ok(game.post("cause", {"sponsor_name": "Sample Sponsor"}))
    local = hire(manager.membership.organisation, Role.MANAGER, "Sample Local", [game.lottery])
    game.play_week("7H")
    refused(Game(local, game.slug).post("copy", {"name": "Mine"}), "limited", 403)
    refused(game.post("copy", {"name": "Taken", "slug": game.slug}), "slug_taken")

    form = {"name": game.lottery.name, "licence_number": "L-1", "time_zone": "America/Halifax"}
    asked = manager.pages.post("/staff/legion/copy/", form).text
    assert "is running already" in asked and "has that licence number" in asked
    form |= {"name": "Sample East", "licence_number": ""}
    assert manager.pages.post("/staff/legion/copy/", form).url == "/staff/sample-east/"
    east = (copy := Game(manager, "sample-east")).lottery
    assert east.latest_week().rules == game.lottery.latest_week().rules
    assert (east.latest_week().number, east.events, east.time_zone) == (1, 0, "America/Halifax")
    assert not (east.licence_number or east.place or east.takes_orders or east.logo_version)
    assert east.order_terms.transfer_to == game.lottery.order_terms.transfer_to
    assert not hasattr(east, "cause") and slugs(local) == [game.slug]
    copy.play_week("2H")

    ok(game.post("copy", {"name": "Sample West", "with_look": True}), 201)
    west = Game(manager, "sample-west").lottery
    assert west.logo_version and west.cause.sponsor_name == "Sample Sponsor"


def test_lotterys_logo_takes_the_place_of_the_organisations_wherever_that_shows(
    manager, local, north, anyone
):
    ok(manager.api.post(f"{API}branding/", {"logo": encoded(picture(size=(50, 50)))}))
    pages = ["/l/{}/", "/l/{}/tv/", "/l/{}/check/", "/staff/{}/", "/staff/{}/poster/"]
    before = anyone.get("/l/north/preview.png").content

    def upload(file):
        return local.pages.post("/staff/north/logo/", {"logo": SimpleUploadedFile("a.png", file)})

    assert "be read as a picture" in upload(b"not one").text
    assert upload(picture(size=(90, 30))).status_code == 302
    for page in pages:
        own, other = (manager.pages.get(page.format(slug)).text for slug in ("north", "south"))
        assert "/l/north/logo" in own and "/o/branch-85/logo" not in own
        assert "/o/branch-85/logo" in other
    served = anyone.get(north.get("logo")["logo_url"])
    assert Image.open(BytesIO(served.content)).size == (90, 30)
    assert "immutable" in served["Cache-Control"]
    small = base64.b64encode(anyone.get("/l/north/logo-small.png").content)
    assert small in anyone.get("/l/north/results.html").getvalue()
    assert anyone.get("/l/north/preview.png").content != before

    local.pages.post("/staff/north/logo/", {"remove": ""})
    assert "/o/branch-85/logo.png" in north.get("logo")["logo_url"]
    assert Image.open(BytesIO(anyone.get("/l/north/logo.png").content)).size == (50, 50)


def test_comparison_agrees_with_the_books_and_keeps_currencies_apart(manager, local, north, south):
    north.play_week("7H", tickets=10)
    north.play_week("2H", tickets=20)
    north.sell(3)
    south.play_week("AS", tickets=50)
    ok(south.post("next-game", {"slug": "south-2"}), 201)
    start_game(manager, "abroad", currency="USD")
    north.post("practice")
    count_lottery(north.lottery)

    with CaptureQueriesContext(connection) as queries:
        here, abroad = ok(manager.api.get(f"{API}comparison/"))
    # Of the sales, it reads a week's last, and a stretch that the stored counts point to.
    read = [sql for each in queries if "tickets_sale" in (sql := each["sql"] or "")]
    assert read and all(re.search("LIMIT 1|id BETWEEN [1-9]", sql) for sql in read)
    assert [each["slug"] for each in here["lotteries"]] == ["north", "south-2"]
    assert abroad["currency"] == "USD" and abroad["lotteries"][0]["average"] is None
    row, books = here["lotteries"][0], north.get("books")
    assert (row["sales"], row["raised"]) == (books["sales"], books["beneficiary"])
    assert (row["this_week"], row["average"], row["jackpot"]) == ("15.00", "75.00", "49.50")

    here, _abroad = ok(manager.api.get(f"{API}comparison/?earlier=true&order=sales"))
    assert [each["slug"] for each in here["lotteries"]] == ["south", "north", "south-2"]
    assert (here["totals"]["sales"], here["totals"]["jackpot"]) == ("415.00", "49.50")
    refused(manager.api.get(f"{API}comparison/?order=luck"), "invalid", 400)
    assert "$415.00" in manager.pages.get("/o/branch-85/comparison/?earlier=on").text
    own = local.pages.get("/o/branch-85/comparison/").text
    assert "Sample North" in own and "Sample South" not in own
