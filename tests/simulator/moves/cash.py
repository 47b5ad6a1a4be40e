"""Counting tins, and taking the box to the bank."""

from tests.simulator.deck import When, move, needs
from tests.simulator.game import REASON, SELLERS, Wrong, cents, dollars
from tests.simulator.moves import till


def a_tin(game):
    """A seller who has cash, and no range of paper out."""
    names = [name for name in SELLERS if game.world.tins[name] and name not in out_selling(game)]
    return game.dice.choice(needs(names))


def out_selling(game):
    return game.notes.setdefault("ranges", {})


def figures(game, name, amount=None):
    float_given = game.dice.choice([0, 5000])
    counted = float_given + (game.world.tins[name] if amount is None else amount)
    return {
        "seller": game.id_of(name),
        "counted": dollars(counted),
        "float_given": dollars(float_given),
    }


def sign(game, count):
    game.post(f"cash-ups/{count}/sign")


def count_tin(game, name):
    """While a slip stands, a true count can look like an earlier one, and may have to wait."""
    send = game.attempt if game.slips else game.post
    if count := send("cash-ups", "host", **figures(game, name)):
        game.world.hand_in(name)
        sign(game, count["id"])


@move(When.ANY_TIME, copies=2)
def count_a_tin(game):
    count_tin(game, a_tin(game))


@move(When.ANY_TIME)
def lose_a_note(game):
    name = a_tin(game)
    needs(not game.slips and game.world.tins[name] >= 500)
    game.world.tins[name] -= 500
    game.world.lost[name] += 500
    count_tin(game, name)


@move(When.ANY_TIME)
def mistype_a_count(game):
    name = a_tin(game)
    typed = figures(game, name, game.world.tins[name] * 10)
    if wrong := game.attempt("cash-ups", "host", **typed):
        if game.dice.random() < 0.5:
            sign(game, wrong["id"])
        game.post(f"cash-ups/{wrong['id']}/undo", **REASON)
    count_tin(game, name)


@move(When.SELLING)
def two_people_count_one_tin(game):
    """The second believes what the product says."""
    needs(not game.slips and "seller" not in out_selling(game))
    till.purchase(game, "seller", "cash")
    same = figures(game, "seller")
    count_tin(game, "seller")
    if again := game.attempt("cash-ups", "seller", **same):
        sign(game, again["id"])


@move(When.SELLING)
def count_a_tin_with_a_flag_open(game):
    needs("seller" not in out_selling(game))
    till.purchase(game, "seller", "cash")
    till.flag_a_sale_that_nobody_paid_for(game, "seller")
    count_tin(game, "seller")


@move(When.ANY_TIME)
def deposit(game):
    world = game.world
    needs(not game.slips and world.box > 1)
    amount = game.dice.choice([world.box, world.box // 2])
    if game.dice.random() < 0.5 and (wrong := game.attempt("deposits", amount=dollars(amount + 9))):
        game.post(f"deposits/{wrong['id']}/undo", **REASON)
    game.post("deposits", amount=dollars(amount))
    world.box -= amount
    world.through_the_bank(amount, "branch deposit")
    world.paid["Deposits"] += amount


@move(When.ANY_TIME)
def deposit_by_the_books_before_a_short_count_is_signed(game):
    world, name = game.world, a_tin(game)
    needs(not game.slips and world.tins[name] >= 500)
    by_the_books = dollars(world.cash)
    world.tins[name] -= 500
    world.lost[name] += 500
    count = game.post("cash-ups", "host", **figures(game, name))
    world.hand_in(name)
    wrong = game.attempt("deposits", amount=by_the_books)
    is_signed = game.attempt(f"cash-ups/{count['id']}/sign")
    if cents(in_hand := game.get("cash")["in_hand"]) < 0:
        raise Wrong(f"The books have cash below zero: {in_hand}")
    if wrong:
        game.post(f"deposits/{wrong['id']}/undo", **REASON)
    if not is_signed:
        sign(game, count["id"])
