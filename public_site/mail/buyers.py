"""Telling buyers that something they were told about their tickets or their money has changed."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from lottery import formats
from lottery.activity.models import Activity
from lottery.ledger.models import BY_STRIPE
from lottery.weeks.models import UNSEALED, Lottery, Week, WeekState
from lottery.wording.reading import said
from tickets.buyers.contacts import email_in
from tickets.buyers.mail import fact, in_language, lines, write_to
from tickets.cards.books import UNSENT
from tickets.cards.models import CardRefund, ChargeState
from tickets.orders.finding import orders_of
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus, PayBy, Payment, Refund
from tickets.sales.mail import send_refund_notice
from tickets.sales.models import Sale, SaleStatus

# What one action wrote is no older than this when the action is logged.
JUST = timedelta(minutes=1)


def lottery_of(action: Activity) -> Lottery:
    assert action.lottery
    return action.lottery


def _reachable(action: Activity) -> QuerySet[Sale]:
    sales = lottery_of(action).sales.filter(buyer__contact__contains="@")
    return sales.select_related("buyer", "week")


def _orders(action: Activity) -> QuerySet[Order]:
    return orders_of(lottery_of(action)).filter(placed_at__lte=action.at)


def withdrawn_sales(action: Activity) -> QuerySet[Sale]:
    withdrawn = _reachable(action).filter(status__in=[SaleStatus.VOID, SaleStatus.SUPERSEDED])
    return withdrawn.filter(withdrawal__at__range=(action.at - JUST, action.at)).exclude(token=None)


def tell_of_withdrawal(action: Activity, sale: Sale) -> None:
    """A void's reason isn't public, so it isn't given."""
    assert sale.buyer
    lottery, once = sale.lottery, f"withdrawn {sale.pk} {sale.token}"
    with in_language(sale.buyer.language, lottery):
        named = {"tickets": sale, "week": sale.week.number}
        if sale.status == SaleStatus.VOID:
            subject = _("your tickets are void")
            news = _("Tickets %(tickets)s are void, and aren't in the draw for week %(week)d.")
        else:
            now = lottery.sales.exclude(status=SaleStatus.SUPERSEDED).filter(token=sale.token)
            if (new := now.first()) is None or new.amount == sale.amount:
                return
            subject = _("a correction to your receipt")
            news = _("The price of tickets %(tickets)s is corrected from %(was)s to %(now)s.")
            named["was"], named["now"] = (formats.money(s.amount, lottery) for s in (sale, new))
        if order := orders_of(lottery).filter(buyer=sale.buyer).first():
            tell_buyer(order, subject, news % named, dedupe_key=once)
        else:
            paragraphs = [news % named, _ask(lottery), _receipt(sale)]
            write_to(sale.buyer.contact, lottery, subject, paragraphs, dedupe_key=once)


def tell_of_call_off(action: Activity, sale: Sale) -> None:
    """A card's money goes back by itself, and may have gone already, which its order can say."""
    order = orders_of(sale.lottery).filter(buyer=sale.buyer).first()
    if not (order and order.charges.filter(state=ChargeState.PAID).exists()):
        send_refund_notice(sale)
        return
    with in_language(order.buyer.language, sale.lottery):
        news = _(
            "The draw for week %(week)d was called off, so tickets %(tickets)s are in no draw."
        )
        news %= {"week": sale.week.number, "tickets": sale}
        tell_buyer(order, _("the draw was called off"), news, is_bulk=True)


def named_order(action: Activity) -> QuerySet[Order]:
    return _orders(action).filter(reference=(action.facts or {}).get("order", ""))


def tell_of_order(action: Activity, order: Order) -> None:
    lottery, facts = order.lottery, action.facts or {}
    with in_language(order.buyer.language, lottery):
        named = facts | {"amount": formats.money(facts.get("amount", 0), lottery)}
        match action.action:
            case "order_payment" | "order_passed_back":
                news = _("The payment of %(amount)s on order %(order)s no longer counts.")
            case "order_passed_on":
                news = _("As you asked, %(amount)s from order %(order)s went to order %(to)s.")
            case "order_reinstated" if order.status != OrderStatus.CANCELLED:
                news = _("Order %(order)s stands again.")
            # A buyer who cancels an unpaid order has just read so on its page.
            case "order_cancelled" if not order.is_waiting and (order.credit or action.user_id):
                if order.status == OrderStatus.CANCELLED:
                    news = _("Order %(order)s is cancelled.")
                else:
                    news = _("The money on order %(order)s no longer goes to the next draw.")
            case _other:
                return
        tell_buyer(order, _("a change to order %s") % order, news % named)


def named_refund(action: Activity) -> QuerySet[Refund]:
    return Refund.objects.filter(pk=(action.facts or {}).get("refund", 0))


def _is_a_dispute(refund: Refund) -> bool:
    """The books treat what a cardholder's bank took as refunded, but we didn't send it."""
    sent = CardRefund.objects.filter(charge__order=refund.order_id)
    like_it = sent if refund.amount > 0 else sent.filter(state__in=UNSENT)
    return refund.paid_by == BY_STRIPE and not like_it.exists()


def tell_of_refund(action: Activity, refund: Refund) -> None:
    lottery, owner = lottery_of(action), refund.order or refund.sale
    if not (owner and owner.buyer) or _is_a_dispute(refund):
        return
    with in_language(owner.buyer.language, lottery):
        if refund.amount > 0:
            subject = _("your refund")
            news = _("We have refunded %(amount)s on %(owner)s.")
        else:
            subject = _("a correction to your refund")
            news = _("We told you of a refund of %(amount)s on %(owner)s. It wasn't made.")
        news %= {"amount": formats.money(abs(refund.amount), lottery), "owner": owner}
        if isinstance(owner, Order):
            tell_buyer(orders_of(lottery).get(pk=owner.pk), subject, news)
        else:
            write_to(owner.buyer.contact, lottery, subject, [news, _ask(lottery), _receipt(owner)])


def _week_moved(action: Activity) -> list[Week]:
    """The week still to be drawn, if this action changed when, where or whether it will be."""
    week, facts = lottery_of(action).latest_week(), action.facts or {}
    if action.action == "details_changed" and "place" not in facts["changed"]:
        return []
    is_to_come = week.state in (*UNSEALED, WeekState.SEALED) and action.week in (None, week.number)
    return [week] if is_to_come and facts.get("moved", True) else []


def tickets_moved(action: Activity) -> QuerySet[Sale]:
    sold = _reachable(action).filter(status=SaleStatus.SOLD, sold_at__lte=action.at)
    return sold.filter(week__in=_week_moved(action))


def tell_ticket_holder(action: Activity, sale: Sale) -> None:
    """Once for each mailbox, however many sales it has."""
    assert sale.buyer
    lottery, week = sale.lottery, sale.week
    with in_language(sale.buyer.language, lottery):
        draws_at = None if action.action == "suspended" else week.draws_at
        paragraphs = [
            said(action, lottery) if action.is_public else "",
            _("Your tickets are still in the draw for week %d.") % week.number,
            lines(
                fact(_("Draw"), draws_at and formats.when(draws_at, lottery)),
                fact(_("Place"), lottery.place),
            ),
            _receipt(sale),
        ]
        once = f"moved {action.pk} {action.at} {email_in(sale.buyer.contact).casefold()}"
        subject = _("a change to the draw")
        write_to(sale.buyer.contact, lottery, subject, paragraphs, dedupe_key=once, is_bulk=True)


def unpaid_orders_affected(action: Activity) -> QuerySet[Order]:
    """Those who were told to pay by a time, or to an address, that no longer holds."""
    lottery, orders = lottery_of(action), _orders(action)
    waiting = orders.filter(status=OrderStatus.WAITING)
    match action.action:
        case "order_terms":
            has_changed = (action.facts or {}).get("transfer_to")
            return waiting.filter(pay_by=PayBy.TRANSFER) if has_changed else orders.none()
        case "orders_expired":
            week = lottery.week(action.week or 0)
            is_early = week.closes_at and week.closes_at > action.at
            if not (is_early or week.state == WeekState.CANCELLED):
                return orders.none()
            # Any that hold money were told as they expired.
            unpaid = ~Exists(Payment.objects.filter(order=OuterRef("pk")))
            return orders.filter(unpaid, week=week, status=OrderStatus.EXPIRED)
        case "orders_revived":
            with_it = lottery.activity.filter(action="postponed", week=action.week)
            is_told = with_it.filter(at__range=(action.at - JUST, action.at + JUST)).exists()
            return orders.none() if is_told else waiting
    return waiting.filter(week__in=_week_moved(action))


def tell_unpaid_buyer(action: Activity, order: Order) -> None:
    with in_language(order.buyer.language, order.lottery):
        match action.action:
            case "order_terms":
                news = _("The way to pay has changed. Don't use the details that we sent before.")
            case "orders_expired":
                news = _("Order %s has expired, so please don't pay for it.") % order
            case "orders_revived":
                news = _("Order %(order)s stands again.") % {"order": order}
            case _other:
                news = said(action, order.lottery)
        tell_buyer(order, _("a change to order %s") % order, news, is_bulk=True)


def _ask(lottery: Lottery) -> str:
    whom = lottery.contact or lottery.organisation.name
    return _("If you didn't expect this, contact %(contact)s.") % {"contact": whom}


def _receipt(sale: Sale) -> str:
    return lines(_("You can check it here:"), sale.receipt_url) if sale.token else ""
