"""The bank's statement, which has to reconcile whenever no slip stands."""

from base64 import b64encode
from zoneinfo import ZoneInfo

from lottery import clock
from tests.simulator.deck import When, move, needs
from tests.simulator.game import cents, dollars, expect
from tests.simulator.moves import orders

FEE = 125


def post_to_the_bank(game):
    today = clock.now().astimezone(ZoneInfo("America/Toronto")).date()
    game.venue.bank.post(today, game.venue.worlds)


def upload(game):
    """From any earlier day, in either format, so that it overlaps the last."""
    bank = game.venue.bank
    known = sum(s["added"] for s in game.get("bank/statements"))
    first = game.dice.choice(bank.lines[: known + 1])[0]
    file = game.dice.choice([bank.as_csv, bank.as_ofx])(first)
    added = game.post("bank/statements", file=b64encode(file.encode()).decode())["added"]
    expect("The statement's new lines", added, len(bank.lines) - known)


def reconcile(game):
    world, bank = game.world, game.venue.bank
    world.through_the_bank(-FEE, "monthly fee")
    world.paid["Expenses"] += FEE
    post_to_the_bank(game)
    upload(game)
    expect("Transfers that were refused", game.post("bank/transfers")["refused"], {})
    for each in game.get("bank")["suggestions"]:
        # This terminal takes no fee.
        if not (each["rest"] and each["items"]):
            game.post("bank/matches", rest=each["rest"], **ids(each["lines"], each["items"]))
    left = game.get("bank/reconciliation")
    items = left["items"]
    for amount in bank.uncashed:
        items.remove(next(item for item in items if cents(item["amount"]) == -amount))
    lines = [line for line in left["lines"] if line["description"] != "MONTHLY FEE"]
    for fee in (line for line in left["lines"] if line not in lines):
        game.post("bank/matches", lines=[fee["id"]], rest="fee")
    if lines or items:
        # It is refused unless the two sides are equal.
        game.post("bank/matches", **ids(lines, items))
    now = game.post("bank/reconciliation")
    expect("The reconciliation", (now["difference"], now["causes"]), ("0.00", []))
    true = sum(world.bank for world in game.venue.worlds) + sum(bank.uncashed)
    expect("The statement's balance", cents(now["balance"]), true)
    outstanding = sorted(-cents(item["amount"]) for item in now["items"])
    expect("What is outstanding", outstanding, sorted(bank.uncashed))


def ids(lines, items):
    return {"lines": [line["id"] for line in lines], "items": [item["id"] for item in items]}


@move(When.ANY_TIME)
def write_a_cheque_that_is_never_cashed(game):
    number = next(game.venue.serial)
    amount = 1501 + number
    game.world.bank -= amount
    game.world.paid["Expenses"] += amount
    game.venue.bank.uncashed.append(amount)
    cheque = {"paid_by": "cheque", "reference": str(number), "note": "Sample"}
    game.post("entries", kind="expense", amount=dollars(amount), **cheque)


@move(When.SELLING)
def confirm_a_transfer_from_the_statement(game):
    needs(not game.slips)
    order = orders.place(game)
    orders.arrive(game, order, order.price)
    reconcile(game)
    orders.get_tickets(game, order, game.get(f"orders/{order.reference}"))
