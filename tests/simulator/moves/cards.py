"""Card payments, at a stand-in for Stripe. Nobody tells the product: it has to ask."""

from tests.simulator.deck import When, move, needs
from tests.simulator.game import REASON, By, expect
from tests.simulator.moves import orders
from tests.support.stripe.account import DECLINED, DISPUTE_FEE, fee_on
from tests.support.stripe.fixtures import run_card_sweeps


def take_cards(game):
    game.post("order-settings", by_card=True)


def check_out(game):
    order = orders.place(game, pay_by="card")
    game.post(f"orders/{order.reference}/checkout", "seller")
    return order


def pay(game, order):
    """The answer is Stripe's id for the payment."""
    stripe = game.venue.stripe
    session = stripe.session_for(order.reference)["id"]
    stripe.ahead = game.venue.clock.offset.total_seconds()
    if game.dice.random() < 0.3:
        stripe.pay(session, DECLINED)
    game.world.with_stripe += order.price
    order.spare += order.price
    charge_fee(game, fee_on(order.price))
    return stripe.pay(session)["id"]


def charge_fee(game, fee):
    game.world.with_stripe -= fee
    game.world.paid["Expenses"] += fee


def hear(game):
    """Stripe may fail first, before or after it has done what was asked."""
    stripe, dice = game.venue.stripe, game.dice
    stripe.page_size = dice.choice([3, 100])
    if dice.random() < 0.4:
        call = dice.choice(["events", "sessions", "refunds", "balance_transactions"])
        stripe.fail(dice.choice([429, 500, "drop"]), call, after=dice.random() < 0.5)
        game.tell(f"    Stripe fails: {stripe.faults[-1]}")
        run_card_sweeps()
        stripe.faults.clear()
    run_card_sweeps()


def get_tickets(game, order):
    hear(game)
    orders.get_tickets(game, order, game.get(f"orders/{order.reference}"))
    return game.world.week.purchases[-1]


def void(game, order, purchase):
    _week, _order, sale = game.notes["online"].pop()
    game.post(f"sales/{sale}/void", **REASON)
    game.world.week.purchases.remove(purchase)
    order.spare += order.price


def go_back(game, order):
    """All that the order holds goes back to the card."""
    hear(game)
    game.world.with_stripe -= order.spare
    order.spare = 0


@move(When.SELLING)
def pay_by_card(game):
    intent = pay(game, order := check_out(game))
    get_tickets(game, order)
    game.notes.setdefault("cards", []).append((game.world.week, order, intent))


@move(When.SELLING)
def pay_by_card_for_a_cancelled_order(game):
    game.post(f"orders/{(order := check_out(game)).reference}/cancel")
    pay(game, order)
    go_back(game, order)


@move(When.SELLING)
def void_tickets_whose_refund_then_fails(game):
    intent, stripe = pay(game, order := check_out(game)), game.venue.stripe
    void(game, order, get_tickets(game, order))
    go_back(game, order)
    [refund] = stripe.all("refund", payment_intent=intent)
    stripe.end_refund(refund, "failed")
    game.world.with_stripe += order.price
    order.spare += order.price
    hear(game)
    game.notes.setdefault("unpaid", []).append(order)


@move(When.SELLING)
def void_tickets_whose_payment_is_disputed(game):
    intent = pay(game, order := check_out(game))
    purchase = get_tickets(game, order)
    game.venue.stripe.dispute(intent)
    charge_fee(game, DISPUTE_FEE)
    hear(game)
    void(game, order, purchase)
    go_back(game, order)


@move(When.LAST_CALL)
def pay_by_card_just_in_time(game):
    abandoned = check_out(game)
    pay(game, order := check_out(game))

    @game.later(By.SEAL)
    def ask_stripe():
        get_tickets(game, order)
        # Sales may still be open, if the host is about to close them by hand.
        game.post(f"orders/{abandoned.reference}/cancel")
        hear(game)


@move(When.ANY_TIME)
def dispute_a_payment_after_its_draw(game):
    needs(not game.slips)
    case = needs([each for each in game.notes.get("cards", []) if each[0].card])[0]
    game.notes["cards"].remove(case)
    _week, order, intent = case
    dispute = game.venue.stripe.dispute(intent)
    charge_fee(game, DISPUTE_FEE)
    game.venue.stripe.end_dispute(dispute, outcome := game.dice.choice(["won", "lost"]))
    if outcome == "lost":
        game.world.with_stripe -= order.price
        game.world.disputed += order.price
    hear(game)
    for prize in game.get("prizes"):
        if prize["status"] == "disputed":
            game.post(f"prizes/{prize['id']}/mark", status="owed", note="The winner has paid")


@move(When.ANY_TIME)
def pay_out(game):
    """It empties the account, which earlier games share."""
    needs(not game.slips and game.world.with_stripe > 0)
    worlds, stripe = game.venue.worlds, game.venue.stripe
    expect("Stripe's balance", stripe.balance, sum(world.with_stripe for world in worlds))
    if game.dice.random() < 0.3:
        payout = stripe.pay_out()
        hear(game)
        stripe.fail_payout(payout)
    stripe.pay_out()
    for world in worlds:
        world.through_the_bank(world.with_stripe, "stripe")
        world.paid["Deposits"] += world.with_stripe
        world.with_stripe = 0
    hear(game)
