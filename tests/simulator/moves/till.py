"""Selling at the till, flags, voids, and corrections of sealed sales."""

from tests.simulator.deck import When, move, needs
from tests.simulator.game import REASON, SELLERS, By, cents, dollars, expect, tickets_of
from tests.simulator.world import PRICES, Purchase


def ring_up(game, seller, paid_by, bundle, quantity):
    return game.post("sales", seller, bundle=bundle, quantity=quantity, paid_by=paid_by)


def purchase(game, seller=None, paid_by=None, tapped=None, least=1):
    """A true sale, though the seller may have `tapped` the wrong way of paying."""
    seller = seller or game.dice.choice(SELLERS)
    paid_by = paid_by or game.dice.choice(["cash", "cash", "card"])
    bundle, quantity = game.dice.choice(list(PRICES)), game.dice.randint(least, 6)
    sale = ring_up(game, seller, tapped or paid_by, bundle, quantity)
    tickets, amount = tickets_of(sale), PRICES[bundle] * quantity
    expect("The sale", (len(tickets), cents(sale["amount"])), (bundle * quantity, amount))
    return game.world.buy(Purchase(tickets, amount, paid_by, tin=seller)), sale["id"]


@move(When.SELLING, copies=3)
def sell(game, least=1):
    """Only a sale with an `id` is open to other moves."""
    bought, sale = purchase(game, least=least)
    bought.id = sale


@move(When.SELLING)
def give_a_buyer_their_money_back(game):
    world = game.world
    # The week's first sale stays, so that there are tickets to draw.
    sold = needs([each for each in world.week.purchases[1:] if each.id])
    bought = game.dice.choice(sold)
    if bought.paid_by == "cash" and not bought.tin:
        needs(not game.slips and world.box >= bought.amount)
    game.post(f"sales/{bought.id}/void", refunded=True, **REASON)
    world.week.purchases.remove(bought)
    world.pay(bought.amount, bought.paid_by, bought.tin)


@move(When.SELLING)
@move(When.LAST_CALL)
def flag_a_sale_that_nobody_paid_for(game, seller=None):
    seller = seller or game.dice.choice(SELLERS)
    sale = ring_up(game, seller, "cash", 3, game.dice.choice([1, 11]))
    game.post(f"sales/{sale['id']}/flag", seller, **REASON)

    @game.later(By.SEAL)
    def void_the_flagged_sale():
        game.post(f"sales/{sale['id']}/void", refunded=False, **REASON)


@move(When.SELLING)
def flag_a_true_sale(game):
    bought, sale = purchase(game)
    game.post(f"sales/{sale}/flag", bought.tin, **REASON)

    @game.later(By.SEAL)
    def keep_the_flagged_sale():
        game.post(f"sales/{sale}/keep")


@move(When.SELLING)
@move(When.LAST_CALL)
def tap_the_wrong_way_of_paying(game):
    paid_by, tapped = game.dice.sample(["cash", "card"], 2)
    _bought, sale = purchase(game, paid_by=paid_by, tapped=tapped)

    @game.later(By.END)
    def change_how_it_was_paid():
        game.post(f"sales/{sale}/paid-by", paid_by=paid_by, **REASON)


@move(When.LAST_CALL)
def ring_up_a_sale_twice_unnoticed(game):
    week, sale = game.world.week, ring_up(game, game.dice.choice(SELLERS), "card", 3, 2)

    @game.later(By.END, tickets=tickets_of(sale), is_noticed=lambda: week.card)
    def remove_it_in_public():
        game.post(f"weeks/{week.number}/corrections/sale", sale=sale["id"], remove=True, **REASON)


@move(When.ANY_TIME)
@move(When.NEXT_GAME)
def find_that_a_sealed_sale_was_charged_less(game):
    """The seller keyed $5 too little into the card terminal."""
    sold = [
        (week, each)
        for week in game.world.weeks
        for each in week.purchases
        if week.card and each.id and each.paid_by == "card" and each.amount > PRICES[1]
    ]
    week, bought = game.dice.choice(needs(sold))
    bought.amount -= PRICES[1]
    game.world.pay(PRICES[1], "card")
    correction = {"sale": bought.id, "amount": dollars(bought.amount)}
    game.post(f"weeks/{week.number}/corrections/sale", **correction, **REASON)
    bought.id = None
