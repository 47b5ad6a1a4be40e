"""A sample lottery with a past, made through the same services as a real one."""

import random
from datetime import time, timedelta
from itertools import cycle
from zoneinfo import ZoneInfo

from django.db import transaction

from draws.deck.services import Kind, record_custody
from draws.night.cards import pick_envelope, reveal_card
from draws.night.claims import claim_ticket, drawn_sale
from draws.night.drawing import draw_ticket
from draws.night.sealing import close_and_seal
from draws.prizes.services import pay_prize, prizes_of
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.journal.store import board_of
from lottery.ledger.models import PaidBy
from lottery.lifecycle.setup import create_lottery
from lottery.rules.schedule import Schedule
from lottery.weeks.models import Lottery
from tickets.cards.checkout import start_checkout
from tickets.cards.pretending import pretend_for, pretend_to_pay
from tickets.cash.cash_ups import sign_off, visible_cash_ups
from tickets.cash.deposits import cash_in_hand, record_deposit
from tickets.cash.due import cash_due
from tickets.cash_up.sellers import cash_up_seller
from tickets.links.models import Via
from tickets.links.services import make_link
from tickets.members.services import save_member
from tickets.orders.payments import confirm_payment
from tickets.orders.placing import place_order
from tickets.orders.refunds import pay_refund
from tickets.orders.terms import set_terms
from tickets.renewals.sweep import start_those_paid
from tickets.rolls.counting import Sold, enter_week
from tickets.rolls.register import register_roll
from tickets.sales.selling import SaleRequest, sell_many

SLUG = "demo"
ZONE = "America/Halifax"
WEEKS_PAST = 11
WITNESSES = ["Sample Witness One", "Sample Witness Two"]
PRICES = {1: "5", 3: "10", 10: "20", 40: "50"}
# Each week's paper tickets, which use up one roll.
ON_PAPER = (25, 30, 30, 35, 40, 45, 45, 55, 60, 65, 70)
ROLL = "Sample red"


@transaction.atomic
def ensure_demo_lottery() -> None:
    organisation = Organisation.objects.get(slug="demo", is_demo=True)
    if organisation.lotteries.exists():
        return
    staff = {member.role: Actor.of(member) for member in organisation.memberships.all()}
    manager, seller, chance = staff[Role.MANAGER], staff[Role.SELLER], random.Random(52)
    now = clock.now()
    # The next draw is three days off, so that sales are open whenever the demo is first tried.
    first_day = now.astimezone(ZoneInfo(ZONE)).date() + timedelta(days=3, weeks=-WEEKS_PAST)
    with clock.shifted(timedelta(weeks=-WEEKS_PAST, days=-3)):
        lottery = _set_up(organisation, manager, Schedule("weekly", first_day, time(20)))
    for number in range(1, WEEKS_PAST + 2):
        to_the_draw = (lottery.latest_week().draws_at or now) - now
        with clock.shifted(to_the_draw - timedelta(days=4, hours=2)):
            _sell(lottery, 3 + number, chance, seller)
        if number > WEEKS_PAST:
            break
        with clock.shifted(to_the_draw - timedelta(hours=2)):
            _sell(lottery, 8 + 2 * number, chance, seller)
        with clock.shifted(to_the_draw):
            _cash_up(lottery, number, seller, manager, staff[Role.HOST])
            _draw(lottery, number, chance, manager)
    register_roll(lottery=lottery, by=manager, series="Sample blue", first="000001", last="001000")
    _order_online(lottery, manager)
    _pay_by_card(lottery, manager)
    for n in (1, 2, 3):
        name = f"Sample Member {n}"
        save_member(organisation=organisation, by=manager, number=f"10{n}", name=name)


def _set_up(organisation: Organisation, manager: Actor, schedule: Schedule) -> Lottery:
    lottery = create_lottery(
        organisation=organisation,
        by=manager,
        slug="" if Lottery.objects.filter(slug=SLUG).exists() else SLUG,
        name="Sample Chase the Ace",
        currency="CAD",
        time_zone=ZONE,
        preset="atlantic",
        rules={
            "prices": [{"tickets": tickets, "price": price} for tickets, price in PRICES.items()],
            "ticket_method": "server",
            "reshuffle": False,
            "seed": "500",
            "beneficiaries": [{"name": "Sample Food Bank"}],
        },
        schedule=schedule,
        licence_number="SAMPLE-0000",
        place="Sample Hall",
        contact="hello@demo.example",
    )
    record_custody(
        lottery=lottery, kind=Kind.SEALED, witnesses=WITNESSES, keeper="Sample Keeper", by=manager
    )
    register_roll(lottery=lottery, by=manager, series=ROLL, first="1001", last="1500")
    return lottery


def _sell(lottery: Lottery, sales: int, chance: random.Random, seller: Actor) -> None:
    """Half of the buyers give a name, and many of those come back."""
    requests = []
    for n, bundle in zip(range(sales), cycle((10, 3, 40, 10, 1, 3))):
        regular = chance.randint(1, 3 * sales) * (n % 2)
        requests.append(
            SaleRequest(
                by=seller,
                bundle=bundle,
                quantity=chance.randint(1, 3),
                paid_by=chance.choice([PaidBy.CASH, PaidBy.CASH, PaidBy.CARD]),
                name=f"Sample Regular {regular}" if regular else "",
                contact=f"regular{regular}@demo.example" if regular else "",
            )
        )
    for outcome in sell_many(lottery, requests):
        if isinstance(outcome, Exception):
            raise outcome


def _order_online(lottery: Lottery, by: Actor) -> None:
    """One order is paid, one is overpaid and refunded, and one waits."""
    transfer_to = "Sample only: send no money to pay@demo.example"
    set_terms(lottery=lottery, takes_orders=True, transfer_to=transfer_to, week_limit=20000, by=by)
    link = make_link(lottery=lottery, name="Sample newsletter", by=by)
    for n, paid in enumerate((1000, 1500, None), 1):
        name, email = f"Sample Buyer {n}", f"buyer{n}@demo.example"
        asked = {"bundle": 3, "of_age": True, "via": link.code if n == 1 else Via.POSTER}
        order = place_order(lottery=lottery, name=name, email=email, **asked)
        if paid:
            confirm_payment(lottery=lottery, reference=order.reference, amount=paid, by=by)
        if paid and paid > order.amount:
            pay_refund(lottery=lottery, order=order.reference, paid_by=PaidBy.TRANSFER, by=by)


def _pay_by_card(lottery: Lottery, by: Actor) -> None:
    pretend_for(lottery)
    set_terms(lottery=lottery, by_card=True, by=by)
    for n in (4, 5):
        name, email = f"Sample Buyer {n}", f"buyer{n}@demo.example"
        asked = {"bundle": 10, "of_age": True, "weekly": n == 5}
        order = place_order(lottery=lottery, name=name, email=email, **asked)
        start_checkout(lottery=lottery, reference=order.reference, by=by)
        pretend_to_pay(order)
    start_those_paid()


def _draw(lottery: Lottery, number: int, chance: random.Random, by: Actor) -> None:
    close_and_seal(lottery=lottery, number=number, by=by)
    board = board_of(draw_ticket(lottery=lottery, number=number, by=by))
    sale = drawn_sale(lottery.week(number))
    name = sale.buyer.name if sale and sale.buyer else f"Sample Winner {number}"
    claim_ticket(lottery=lottery, number=number, by=by, name=name, age_proof="driving licence")
    pick_envelope(lottery=lottery, number=number, by=by, envelope=chance.choice(board.envelopes))
    card = chance.choice([card for card in board.cards if card not in board.rules.targets])
    reveal_card(lottery=lottery, number=number, by=by, card=card, witnesses=WITNESSES)
    for prize in prizes_of(lottery).filter(owed__gt=0):
        pay_prize(lottery=lottery, prize_id=prize.pk, paid_by=PaidBy.CASH, by=by)
    cash = cash_in_hand(lottery)
    record_deposit(lottery=lottery, amount=cash, reference=f"Sample slip {number}", by=by)


def _cash_up(lottery: Lottery, number: int, seller: Actor, manager: Actor, host: Actor) -> None:
    change, short = 5000, 200 if number == WEEKS_PAST - 2 else 0
    counted = change + cash_due(lottery)[seller.user_id].takings - short
    cash_up_seller(
        lottery=lottery, seller=seller.user_id, float_given=change, counted=counted, by=seller
    )
    first, tickets = 1001 + sum(ON_PAPER[: number - 1]), ON_PAPER[number - 1]
    sold = [Sold(series=ROLL, first=str(first), last=str(first + tickets - 1))]
    enter_week(lottery=lottery, number=number, sold=sold, counted=400 * tickets, by=host)
    for count in visible_cash_ups(lottery, manager).filter(signed_at=None):
        sign_off(lottery=lottery, cash_up_id=count.pk, by=manager)
