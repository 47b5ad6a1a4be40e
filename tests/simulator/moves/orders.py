"""Online orders, their payments and their refunds."""

from tests.simulator.deck import When, move, needs
from tests.simulator.game import REASON, SELLERS, By, dollars, expect, tickets_of
from tests.simulator.moves import cash
from tests.simulator.world import PRICES, Order, Purchase


def take_orders(game):
    game.post("order-settings", takes_orders=True, transfer_to="pay@legion.example")


def place(game, email=None, pay_by="transfer"):
    email, quantity = (
        email or f"buyer{next(game.venue.serial)}@example.org",
        game.dice.randint(1, 3),
    )
    body = {"bundle": 3, "quantity": quantity, "name": "Sample Buyer", "of_age": True}
    reference = game.post("orders", email=email, pay_by=pay_by, **body)["reference"]
    game.world.orders.append(Order(reference, email, 3 * quantity, PRICES[3] * quantity))
    return game.world.orders[-1]


def arrive(game, order, amount, paid_by="transfer", tin=None):
    """The money arrives. The answer is how to tell the product so."""
    game.world.receive(amount, paid_by, tin, f"e-transfer {order.reference}")
    order.spare += amount
    name = {"payment_id": f"T{next(game.venue.serial)}"} if paid_by == "transfer" else {}
    return {"amount": dollars(amount), "paid_by": paid_by, **name}


def confirm(game, order, payment, by="manager"):
    return game.post(f"orders/{order.reference}/confirm", by, **payment)


def get_tickets(game, order, answer):
    """The order is paid for in time, so the buyer has to have them."""
    sales = [sale for sale in answer["sales"] if sale["status"] == "sold"]
    tickets = set().union(*map(tickets_of, sales))
    expect("The tickets of a paid order", len(tickets), order.tickets)
    order.spare -= order.price
    game.world.week.purchases.append(Purchase(tickets, order.price, "order"))
    game.notes.setdefault("online", []).append((game.world.week, order, sales[0]["id"]))


@move(When.SELLING)
def pay_for_an_order(game):
    order, seller = place(game), game.dice.choice(SELLERS)
    amount, paid_by = (
        order.price + game.dice.choice([0, 200]),
        game.dice.choice(["transfer", "cash"]),
    )
    payment = arrive(game, order, amount, paid_by, seller)
    get_tickets(game, order, confirm(game, order, payment, seller))
    game.attempt(f"orders/{order.reference}/confirm", **payment)


@move(When.SELLING)
def pay_short_and_perhaps_the_rest(game):
    order = place(game)
    confirm(game, order, arrive(game, order, 400))
    if game.dice.random() < 0.5:
        get_tickets(game, order, confirm(game, order, arrive(game, order, order.price - 400)))
    else:
        game.post(f"orders/{order.reference}/cancel")
        game.notes.setdefault("unpaid", []).append(order)


@move(When.SELLING)
def pay_for_two_orders_with_one_transfer(game):
    first = place(game)
    second = place(game, first.email)
    payment = arrive(game, first, first.price + second.price)
    get_tickets(game, first, confirm(game, first, payment))
    first.spare -= second.price
    second.spare += second.price
    get_tickets(game, second, confirm(game, second, {"payment_id": payment["payment_id"]}))


@move(When.SELLING)
def confirm_the_wrong_order(game, paid_by="transfer"):
    right, wrong = place(game), place(game)
    payment = arrive(game, right, right.price, paid_by, "host")
    issued = confirm(game, wrong, payment, "host")["sales"]

    @game.later(By.CLOSE)
    def take_it_back_and_confirm_the_right_one():
        for sale in issued:
            game.post(f"sales/{sale['id']}/void", **REASON)
        game.post(f"orders/{wrong.reference}/take-back", **REASON)
        if "payment_id" in payment:
            game.attempt(f"orders/{wrong.reference}/confirm", **payment)
        get_tickets(game, right, confirm(game, right, payment, "host"))
        game.attempt(f"orders/{wrong.reference}/cancel")


@move(When.SELLING)
def take_cash_for_the_wrong_order(game):
    """Only a count that is otherwise right shows the product whose cash it was."""
    needs(not game.slips)
    confirm_the_wrong_order(game, "cash")
    if game.dice.random() < 0.7:
        cash.count_tin(game, "host")
    game.mend()


@move(When.LAST_CALL)
def pay_just_in_time(game):
    order = place(game)
    payment = arrive(game, order, order.price)

    @game.later(By.SEAL)
    def find_the_transfer():
        get_tickets(game, order, confirm(game, order, payment))


@move(When.LAST_CALL)
def leave_an_order_unpaid(game):
    game.notes["overlooked"] = game.world.week, place(game)


@move(When.SEALED)
def withdraw_the_seal_for_a_transfer_that_was_overlooked(game):
    needs("overlooked" in game.notes and not game.notes["overlooked"][0].card)
    _week, order = game.notes.pop("overlooked")
    game.post(f"{game.week}/unseal", **REASON)
    get_tickets(game, order, confirm(game, order, arrive(game, order, order.price)))
    game.post(f"{game.week}/seal", "host")


@move(When.ANY_TIME)
def pay_after_the_draw(game):
    needs("overlooked" in game.notes and game.notes["overlooked"][0].card)
    _week, order = game.notes.pop("overlooked")
    confirm(game, order, arrive(game, order, order.price))
    if game.world.is_won or game.dice.random() < 0.5:
        game.notes.setdefault("unpaid", []).append(order)
    else:
        get_tickets(game, order, game.post(f"orders/{order.reference}/move", consent=True))


@move(When.ANY_TIME)
def refund_an_order(game):
    settled = [order for _week, order, _sale in game.notes.get("online", [])]
    owed = needs([order for order in settled + game.notes.get("unpaid", []) if order.spare])
    order = game.dice.choice(owed)
    paid_by = game.way_to_pay(order.spare)
    if game.dice.random() < 0.5:
        wrong = game.post("refunds", "host", order=order.reference, paid_by="card", amount="1")
        game.post(f"refunds/{wrong['id']}/undo", **REASON)
    game.post("refunds", "host", order=order.reference, paid_by=paid_by)
    game.world.pay(order.spare, paid_by)
    order.spare = 0


@move(When.ANY_TIME)
def miscorrect_a_sealed_online_sale(game):
    sealed = needs([each for each in game.notes.get("online", []) if each[0].card])
    week, order, sale = game.dice.choice(sealed)
    too_much = {"sale": sale, "amount": dollars(order.price + 4000)}
    game.attempt(f"weeks/{week.number}/corrections/sale", **too_much, **REASON)
