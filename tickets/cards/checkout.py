"""Asking for an order's money: on Stripe's own page, or from a card that Stripe has saved.

Neither may be called in a transaction. Each stores its attempt before Stripe hears of it.
"""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cards import asking, attempts
from tickets.cards.amounts import least_charge
from tickets.cards.looking import SOON, end, look
from tickets.cards.models import CardAccount, Charge, ChargeState, new_token
from tickets.cards.provider import BadKey, Refused, SwitchedOff, Unreachable, is_off, provider_of
from tickets.orders.details import keys_of
from tickets.orders.finding import find_order
from tickets.orders.models import Order
from tickets.orders.terms import check_may_spend, terms_of
from tickets.sales.pricing import if_on_sale

# Stripe's least is 30 minutes. The close of sales expires a session sooner.
SESSION_LASTS = timedelta(hours=1)


def start_checkout(
    *, lottery: Lottery, reference: str, by: Actor, visitor: str = ""
) -> tuple[Charge, bool]:
    """The order's one open session, and whether it is new. The buyer goes to its `url`."""
    by.require(Role.SELLER, lottery)
    look_for_payment(find_order(lottery, reference))
    with held(lottery):
        order = find_order(lottery, reference)
        account = _account_for(order)
        if is_off() and not account.is_pretend:
            # A new attempt would hold up the seal, and an old one's page takes real money.
            raise SwitchedOff
        if (charge := _open_charge(order)) is None:
            attempts.admit(order, visitor)
            expires_at = timezone.now() + SESSION_LASTS
            charge = _new(order, account, expires_at=expires_at, visitor=attempts.hashed(visitor))
        elif charge.is_off_session or (charge.amount, charge.account) != (order.to_pay, account):
            raise _under_way()
    if charge.url:
        return charge, False
    try:
        session = provider_of(account).create_session(asking.for_session(charge), charge.token)
    except (Unreachable, BadKey, Refused) as failure:
        # After silence, the same key may yet get the session. After an answer it never will.
        if not isinstance(failure, Unreachable) or failure.is_kept:
            end(charge)
        raise
    still_open = Charge.objects.filter(pk=charge.pk, state=ChargeState.OPEN)
    if not still_open.update(session_id=session["id"], url=session["url"]):
        raise Conflict("nothing_due", _("Order %s isn't waiting for a payment.") % order)
    charge.session_id, charge.url = session["id"], session["url"]
    return charge, True


def charge_saved_card(
    *, lottery: Lottery, reference: str, saved: Charge, token: str = ""
) -> Charge:
    """Charges the card that `saved` was paid with. A repeat gets the attempt that stands.

    The answer is paid, or ended with a `failure`, or still open, and then the sweep sees to it.
    A `token` is its idempotency key, and a repeat then gets that attempt even if it has ended.
    """
    with held(lottery):
        order = find_order(lottery, reference)
        standing = order.charges.filter(is_off_session=True).exclude(state=ChargeState.ENDED)
        if (charge := (order.charges.filter(token=token) if token else standing).first()) is None:
            account = _account_for(order)
            if account.pk != saved.account_id or not saved.method_id:
                raise Conflict("card_not_saved", _("That card is no longer saved."))
            if _open_charge(order):
                raise _under_way()
            card = {"customer_id": saved.customer_id, "method_id": saved.method_id}
            charge = _new(order, account, is_off_session=True, token=token or new_token(), **card)
    if charge.state == ChargeState.OPEN:
        look(charge.pk, thorough=False)
        charge.refresh_from_db()
    return charge


def look_for_payment(order: Order) -> None:
    """Asks Stripe now, for a buyer who is waiting. If that fails, the sweep asks later."""
    asked = order.charges.filter(state=ChargeState.OPEN, tries=0).exclude(session_id="")
    for pk in asked.values_list("pk", flat=True):
        look(pk, thorough=False)


def _account_for(order: Order) -> CardAccount:
    """Call it with the lottery held. It refuses unless the order may be paid by card now."""
    lottery, terms = order.lottery, terms_of(order.lottery)
    if not (terms.by_card and (account := CardAccount.objects.serving(lottery))):
        raise Conflict("cards_off", _("This lottery doesn't take cards online."))
    if not order.to_pay:
        raise Conflict("nothing_due", _("Order %s isn't waiting for a payment.") % order)
    if_on_sale(order.week, clock.now())
    # The order itself is among the unpaid ones that count.
    check_may_spend(order.week, keys_of(order.buyer), 0, terms)
    if order.to_pay < (least := least_charge(lottery.currency)):
        detail = _("The least that can be paid by card is %s.") % formats.money(least, lottery)
        raise Conflict("too_little", detail)
    return account


def _open_charge(order: Order) -> Charge | None:
    return order.charges.filter(state=ChargeState.OPEN).last()


def _new(order: Order, account: CardAccount, **fields: object) -> Charge:
    look_at = clock.now() + SOON
    return order.charges.create(account=account, amount=order.to_pay, look_at=look_at, **fields)


def _under_way() -> Conflict:
    detail = _("A card payment for this order is under way. Look again in a minute.")
    return Conflict("payment_under_way", detail)
