import re

import pytest
from django.conf import settings
from django.db import transaction
from playwright.sync_api import expect

from games.tables import deadlines, playing
from games.tables.models import Table
from games.tables.players import Player
from tests.games.tables import TABLES, Sitting, allow_stakes
from tests.support.browser import LAPTOP, MOTION, TV, screenshot
from tests.support.lotteries import ok
from tests.support.screens import listen
from tests.support.server import wait_for

NAMES = ["Ann", "Ben", "<b>Cat</b>"]
SMALL_TV = {"width": 1280, "height": 720}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def state():
    return Table.objects.latest("pk")


def caught_up(*pages):
    step = state().step
    for page in pages:
        page.wait_for_function(
            "step => +document.getElementById('game').dataset.step >= step", arg=step
        )


def tap(page, target):
    """Makes a move, and waits for the table to have it."""
    caught_up(page)
    step = state().step
    target.click()
    wait_for(lambda: state().step > step)


def settled(page, name):
    """Axe would measure the contrast of something in mid-flight."""
    caught_up(page)
    page.evaluate("document.getAnimations().forEach((each) => each.finish())")
    screenshot(page, name)


def phone_of(device, table, name, **options):
    """The browser of someone who joined through the API."""
    phone = device(**options)
    token = table.phones[name].defaults["HTTP_AUTHORIZATION"].removeprefix("Bearer ")
    url = f"{settings.PUBLIC_URL}/play/"
    phone.context.add_cookies([{"name": "player", "value": token, "url": url}])
    phone.goto(f"/play/{table.code}/")
    return phone


def gather(device, *, adult=False, motion=MOTION):
    """A TV, a phone that joins by its code, and two more. Those have no motion, which is slow."""
    table = Sitting.at(None, state().code, {})
    tv, first = device(size=SMALL_TV, reduced_motion=motion), device(reduced_motion=motion)
    tv.goto(f"/play/{table.code}/tv/")
    first.goto("/play/")
    first.get_by_label("The table’s code").fill(tv.locator(".code").inner_text().lower())
    button(first, "Find the table").click()
    first.get_by_label("Your name").fill(NAMES[0])
    if adult:
        first.get_by_label("I am 18 or over").check()
    screenshot(first, f"games-{state().game}-join")
    first.get_by_role("button", name=re.compile("join", re.I)).click()
    expect(first.get_by_role("heading", name="You’re in")).to_be_visible()
    for name in NAMES[1:]:
        table.join(name)
    second = phone_of(device, table, NAMES[1], color_scheme="dark")
    expect(tv.locator(".seat .name")).to_have_text(NAMES)
    expect(first.locator(".roster strong")).to_have_text(NAMES)
    return tv, [first, second, phone_of(device, table, NAMES[2])]


def test_three_phones_and_a_tv_play_the_pub_game_to_its_end(device, manager, clock, stack):
    stack("2S 3H 9D")
    allow_stakes(manager)
    host = device(manager, LAPTOP)
    host.goto("/o/branch-85/games/")
    screenshot(host, "games-home")
    host.get_by_role("link", name="Choose house rules first").click()
    host.get_by_label("Lives", exact=True).fill("1")
    host.get_by_label("Stakes", exact=True).select_option("pot")
    host.get_by_label("The stake, or one pile").fill("2")
    host.get_by_label("Seconds for a turn").fill("")
    screenshot(host, "games-new-table")
    button(host, "Open the table").click()
    expect(host.get_by_text("Nobody yet")).to_be_visible()
    tv, phones = gather(device, adult=True)
    expect(host.locator(".roster strong")).to_have_text(NAMES)
    screenshot(host, "games-host-lobby")
    expect(phones[0].get_by_text("Kings are high")).to_be_visible()
    screenshot(phones[0], "games-pub-lobby")
    settled(tv, "games-pub-tv-lobby")
    # The Deal button would shuffle in the server, which `stack` doesn't reach.
    ok(manager.api.post(f"{TABLES}{state().code}/deal/", {}))
    assert state().state.cards == ("2S", "3H", "9D")

    ann = phones[0]
    expect(ann.locator("#headline")).to_have_text("Your turn")
    expect(ann.locator("#headline")).to_be_focused()
    expect(ann.locator("#news")).to_have_text("The lowest card loses a life. Aces are low.")
    expect(tv.locator("#headline")).to_have_text("Ann’s turn")
    expect(button(phones[1], "Swap with <b>Cat</b>")).to_be_disabled()
    expect(tv.locator("#pot")).to_contain_text("6.00")
    faces = "use[href*='#card-']"
    assert [page.locator(faces).count() for page in (tv, *phones)] == [0] * 4
    ann.get_by_label("Give me hints").check()
    expect(ann.locator("#hint")).to_contain_text(re.compile("Stand|Swap"))
    ann.locator("#peek").hover()
    ann.mouse.down()
    expect(ann.locator(faces)).to_have_attribute("href", re.compile("-2S$"))
    settled(ann, "games-pub-turn")
    ann.mouse.up()
    expect(ann.locator(faces)).to_have_count(0)

    listen(phones[1])
    held = []
    ann.route("**/move/", lambda move: held.append(move), times=1)
    button(ann, "Swap with Ben").click()
    expect(button(ann, "Swap with Ben")).to_have_class("big sent")
    wait_for(lambda: ann.title() and held)  # Playwright runs a route only during a call.
    held[0].continue_()
    expect(phones[1].locator("#headline")).to_have_text("Your turn")
    assert phones[1].evaluate("said") == ["Ann swaps with you. Your card changed. Your turn"]
    settled(tv, "games-pub-tv-swap")
    phones[1].reload()
    expect(phones[1].locator("#headline")).to_have_text("Your turn")
    phones[1].locator("#peek").press("Enter")
    expect(phones[1].locator("#peek use[href$='-2S']")).to_be_attached()

    while (table := state()).status == "playing":
        if table.state.turn is None:
            clock.advance(seconds=8)
            deadlines.play_due_moves()
        else:
            phone = phones[table.state.turn]
            tap(phone, phone.locator("#choice button").nth(table.step % 2))

    winner = NAMES[table.state.score.winners[0]]
    for page, name in zip((tv, *phones), ("", *NAMES), strict=True):
        wins = "You win" if name == winner else f"{winner} wins"
        expect(page.locator("#headline")).to_have_text(re.compile(f"{wins} .*6.00!"))
    assert phones[2].evaluate("document.getAnimations().length") == 0
    expect(tv.locator(".seat .turning.up")).to_have_count(3 - table.state.cards.count(None))
    settled(tv, "games-pub-tv-end")
    settled(phones[1], "games-pub-end")

    button(host, "Rematch").click()
    button(ann, "Accept and play").click()
    expect(host.get_by_text("Yet to accept")).to_have_count(2)
    ann.get_by_role("link", name="Leaderboard").click()
    expect(ann.locator("tbody th").first).to_have_text(winner)
    screenshot(ann, "games-leaderboard")
    host.get_by_role("link", name=re.compile("^Card games, ")).click()
    expect(host.get_by_role("row", name=winner)).to_contain_text("4.00")
    screenshot(host, "games-event")


@pytest.mark.slow
def test_three_phones_and_a_tv_play_old_maid_to_its_end(device, host):
    Sitting(host, "", game="old_maid", turn_seconds=None)
    console = device(host)
    console.goto(f"/o/branch-85/games/tables/{state().code}/")
    tv, phones = gather(device, motion="reduce")
    button(console, "Deal").click()
    wait_for(lambda: state().status != "lobby")

    for takes in range(2):
        table = state()
        phone = phones[table.state.turn]
        if takes == 1:
            phone.reload()
            expect(phone.locator("#own-cards .card")).to_have_count(
                len(table.state.hands[table.state.turn])
            )
            settled(phone, "games-old-maid-turn")
            settled(tv, "games-old-maid-tv")
            screenshot(console, "games-host-playing")
        tap(phone, button(phone, "Card 1"))
    # The screens hear of the rest as one change.
    with transaction.atomic():
        while (table := state()).status == "playing":
            taker = Player(table.lineup[table.state.turn].device)
            playing.make_move(code=table.code, step=table.step, action="take", position=0, by=taker)

    loser = NAMES[table.state.table_view().loser]
    for page, name in zip((tv, *phones), ("", *NAMES), strict=True):
        says = "You have the ace, so you lose" if name == loser else f"{loser} has the ace, and"
        expect(page.locator("#headline")).to_contain_text(says)
        expect(page.locator(".lost use[href$='#bare-AS']")).to_be_attached()
    settled(tv, "games-old-maid-tv-end")
    settled(phones[0], "games-old-maid-end")
    console.on("dialog", lambda dialog: dialog.accept())
    button(console, "Close the table").click()
    expect(phones[0].get_by_role("heading", name="This table has closed")).to_be_visible()
    screenshot(phones[0], "games-closed")


def test_a_manager_allows_stakes_and_opens_a_table_for_a_named_event(device, manager):
    phone = device(manager)
    phone.goto("/o/branch-85/games/")
    phone.get_by_role("link", name="Set the limit on stakes").click()
    phone.get_by_label("The most that one player can lose").fill("5")
    button(phone, "Save").click()
    expect(phone.locator(".errorlist")).to_contain_text("Give a gambling help line")
    screenshot(phone, "games-stakes")
    phone.get_by_label("Gambling help line").fill("Sample help line")
    button(phone, "Save").click()
    phone.get_by_role("link", name="New event").click()
    phone.get_by_label("Name").fill("Family day")
    screenshot(phone, "games-new-event")
    button(phone, "Start the event").click()
    button(phone, "Open a table").click()
    for seats in (1, 2):
        button(phone, "Add a bot").click()
        expect(phone.locator(".roster strong")).to_have_count(seats)
    button(phone, "Move Turbo up").click()
    expect(phone.locator(".roster strong")).to_have_text(["Turbo", "Pixel"])
    phone.get_by_role("link", name="Card games").click()
    expect(phone.get_by_role("listitem").filter(has_text="Table 1")).to_contain_text("Family day")
    screenshot(phone, "games-home-phone")


def test_someone_alone_plays_bots_that_move_with_no_worker_running(device):
    phone = device()
    phone.goto("/play/")
    screenshot(phone, "games-play")
    phone.get_by_role("link", name="Chase the Ace The British").click()
    phone.get_by_label("Bots").fill("1")
    screenshot(phone, "games-alone")
    button(phone, "Start").click()
    button(phone, "Stand").click()
    expect(phone.locator("#headline")).to_contain_text("a life")
    settled(phone, "games-pub-reveal")
    phone.get_by_text("How to play").click()
    phone.get_by_role("link", name="When to swap").click()
    phone.get_by_label("Players").fill("6")
    button(phone, "Work out the odds").click()
    expect(phone.get_by_role("row", name="Dealer")).to_contain_text("22.62%")
    screenshot(phone, "games-odds")
    phone.set_viewport_size(LAPTOP)
    screenshot(phone, "games-odds-laptop")


def test_player_who_is_out_is_told_so_and_swaps_skip_them(device, host, stack, clock):
    stack("9S 2H 9D")
    table = Sitting(host, rules={"lives": 1}, turn_seconds=None).deal()
    ben, cat = (phone_of(device, table, name) for name in ("Ben", "Cat"))
    table.all_stand()
    clock.advance(seconds=8)
    deadlines.play_due_moves()
    expect(ben.get_by_text("You’re out.")).to_be_visible()
    expect(cat.get_by_text("You’re out.")).to_be_hidden()
    expect(button(cat, "Swap with Ann")).to_be_enabled()
    settled(ben, "games-pub-out")


def test_children_pass_one_device_round(device):
    tablet = device()
    tablet.goto("/play/new/pass-round/")
    tablet.get_by_label("Players’ names").fill("Ann\nBen\nCat\nDev\nEve")
    screenshot(tablet, "games-pass-names")
    button(tablet, "Start").click()
    expect(tablet.locator("#headline")).to_contain_text("Pass to")
    table = state()
    name = table.lineup[table.state.turn].name
    expect(tablet.locator("#own-cards .card")).to_have_count(0)
    settled(tablet, "games-pass-cover")
    tap(tablet, button(tablet, f"I’m {name}"))
    tap(tablet, button(tablet, "Card 1"))
    settled(tablet, "games-pass-taken")
    expect(tablet.locator("#headline")).to_have_text("Look, then hide your cards")
    expect(tablet.locator("#announcer")).to_contain_text(re.compile("You took the|makes a pair"))
    tap(tablet, tablet.locator("#pass"))
    expect(tablet.locator("#look")).to_be_visible()
    expect(tablet.locator("#own-cards .card")).to_have_count(0)


def test_a_group_with_real_cards_keeps_score_and_undoes_a_slip(device, host):
    table = Sitting(host, "", game="scorekeeper", rules={"lives": 1, "last_tie": "cut"})
    phone = device()
    phone.goto(f"/play/{table.code}/")
    phone.get_by_label("Players’ names").fill("Ann, Ben, Cat")
    button(phone, "Accept and join").click()
    screenshot(phone, "games-scorekeeper-lobby")
    button(phone, "Start").click()

    def enter(*names):
        for name in names:
            phone.locator(".place", has_text=name).click()
        tap(phone, phone.locator("#enter"))
        caught_up(phone)

    enter("Ben")
    expect(phone.locator("#news")).to_have_text("Ben is out.")
    tap(phone, button(phone, "Undo"))
    caught_up(phone)
    enter("Ann")
    settled(phone, "games-scorekeeper")
    enter("Ben", "Cat")
    expect(phone.locator("#headline")).to_have_text("Tap who cut highest")
    enter("Cat")
    expect(phone.locator("#headline")).to_have_text("Cat wins!")
    expect(button(phone, "Rematch")).to_be_visible()


@pytest.mark.parametrize(("players", "motion"), [(8, MOTION), (26, "reduce")])
def test_a_kings_block_shows_on_a_full_tv_with_no_seats_overlapping(
    device, host, stack, players, motion
):
    stack("2S KH")
    table = Sitting(host, "Ann Wilhelmina-Charlotte", turn_seconds=600)
    ok(table.press("bots", bots=players - 2))
    tv = device(size=TV, reduced_motion=motion)
    tv.goto(f"/play/{table.deal().code}/tv/")
    caught_up(tv)
    ok(table.move("Ann", "swap"))
    expect(tv.get_by_text("Blocked!")).to_be_visible()
    expect(tv.locator("#clock")).to_have_text(re.compile(r"\d+:\d\d"))
    expect(tv.get_by_role("img", name="king of hearts")).to_be_visible()
    settled(tv, f"games-pub-tv-{players}")
    boxes = tv.locator(".place").evaluate_all(
        "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    for index, a in enumerate(boxes):
        for b in boxes[:index]:
            assert (
                a["right"] <= b["left"]
                or b["right"] <= a["left"]
                or a["bottom"] <= b["top"]
                or b["bottom"] <= a["top"]
            )
