"""What the worker does for weekly entries. It is safe to run twice, at once, or late."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import SYSTEM
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.matching import same_name
from lottery.sweeps import alone_at, carrying_on
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery, Status, Week, WeekState
from tickets.buyers.excluded import is_excluded
from tickets.cards.models import CardAccount, CardRefund, Charge, ChargeState
from tickets.cards.provider import BadKey, Refused, Unreachable, provider_of
from tickets.orders.details import keys_of
from tickets.orders.models import OrderStatus
from tickets.outstanding import Outstanding
from tickets.renewals import mail
from tickets.renewals.entering import FIRST_CALL, disputed, enter, is_open, last_digits, see_through
from tickets.renewals.models import Because, Renewal, State
from tickets.renewals.restoring import catch_up
from tickets.renewals.services import halt, renewals, stop_all

BATCH = 200
SOON, LATER = timedelta(seconds=10), timedelta(minutes=2)
# A mistyped win can be corrected, so the cards are kept this long after the end.
CARDS_KEPT = timedelta(days=7)
_ENDED = Q(lottery__status__in=[Status.WON, Status.CANCELLED])


def renew() -> None:
    with alone_at("starting and ending renewals") as alone:
        if alone:
            start_those_paid()
            stop_all(disputed(), Because.CARD)
            _tell_of_weeks_gone_by()
            _follow_endings()
            _forget_spare_cards()
    # Threads leapfrog down one list.
    due = _due()
    for pk in due.order_by("look_at", "pk").values_list("pk", flat=True)[:BATCH]:
        with alone_at(f"renewal {pk}") as alone, carrying_on("Weekly entry", pk):
            if alone and (renewal := due.filter(pk=pk).first()):
                _tend(renewal)


def yet_to_enter(week: Week) -> QuerySet[Renewal]:
    return week.lottery.renewals.filter(state=State.ACTIVE, last_week__lt=week.number)


def unentered(week: Week) -> Iterator[Outstanding]:
    """For whoever is about to seal the week."""
    if count := yet_to_enter(week).count():
        detail = _("Weekly entries that haven't been charged, and will miss this draw: %d.") % count
        path = reverse("weekly-entries", args=[week.lottery.slug])
        yield Outstanding("weekly_entries", detail, path, _("See the weekly entries"))


def _due() -> QuerySet[Renewal]:
    behind = Renewal.objects.filter(
        lottery=OuterRef("lottery"), state=State.ACTIVE, last_week__lt=OuterRef("number")
    )
    weeks = Week.objects.filter(Exists(behind), state=WeekState.ON_SALE)
    work = Q(pending__isnull=False) & ~Q(is_declined=True, pending__status=OrderStatus.WAITING)
    work |= Q(state=State.STOPPED, pending=None) & ~Q(method_id="")
    for week in filter(is_open, weeks.select_related("lottery", "rule_set")):
        work |= Q(lottery=week.lottery, state=State.ACTIVE, last_week__lt=week.number, pending=None)
    # After a restore, nothing is done until the manager has caught up.
    work &= Q(restored_from=None) | Q(state=State.STOPPED)
    work |= Q(restored_from__isnull=False, lottery__status=Status.RUNNING) & ~Q(state=State.STOPPED)
    # An account that was given up may never answer again, and its buyers must still be told.
    work &= Q(account__trouble="") | Q(account__is_current=False) & ~Q(state=State.STOPPED)
    return renewals().filter(work, look_at__lte=Clock())


def _tend(renewal: Renewal) -> None:
    wait: timedelta | None = LATER
    try:
        if renewal.restored_from and renewal.state != State.STOPPED:
            catch_up(renewal)
        elif renewal.state == State.STOPPED and not renewal.pending_id:
            _forget_card(renewal)
        else:
            if not renewal.pending_id:
                enter(renewal)
            if renewal.pending_id and see_through(renewal):
                wait = SOON
                return
        wait = None
    except (Unreachable, BadKey, Refused):
        pass
    finally:
        # One that fails goes to the back, whatever the fault.
        if wait:
            renewal.change(look_at=Clock() + wait)


def _forget_card(renewal: Renewal) -> None:
    _forget(renewal.account, renewal.method_id)
    renewal.change(customer_id="", method_id="", last4="")


def _forget(account: CardAccount, method: str) -> None:
    with suppress(Refused):
        provider_of(account).forget_method(method)
    _saved_cards().filter(method_id=method, account=account).update(method_id="")


def _saved_cards() -> QuerySet[Charge]:
    """Payments by which a buyer saved a card, for a weekly entry."""
    paid = Charge.objects.filter(state=ChargeState.PAID, order__saves_card=True)
    return paid.exclude(method_id="").exclude(order__renewal_token="").select_related("account")


def _forget_spare_cards() -> None:
    """Each was replaced, or paid too late or twice, so no weekly entry will charge it."""
    entry = Renewal.objects.filter(token=OuterRef("order__renewal_token"))
    went_back = Q(
        Exists(CardRefund.objects.filter(charge=OuterRef("pk"))),
        order__status__in=[OrderStatus.EXPIRED, OrderStatus.CANCELLED],
    )
    spare = _saved_cards().filter(
        ~Exists(entry.filter(Q(method_id=OuterRef("method_id")) | Q(pending=OuterRef("order")))),
        Exists(entry) | went_back,
        ~Q(account__encrypted_key=""),
        account__trouble="",
    )
    with suppress(Unreachable, BadKey):
        for charge in spare.order_by("pk")[:BATCH]:
            _forget(charge.account, charge.method_id)


def start_those_paid() -> None:
    begun = Renewal.objects.filter(token=OuterRef("order__renewal_token"))
    saved = _saved_cards().filter(~Exists(begun), order__status=OrderStatus.PAID)
    for charge in saved.select_related("order").order_by("pk")[:BATCH]:
        with carrying_on("Starting the weekly entry of card payment", charge.pk):
            _start(charge)


def _start(charge: Charge) -> None:
    order, lottery = charge.order, charge.order.lottery
    last4 = "" if charge.account.trouble else last_digits(charge.account, charge.method_id)
    card = {"customer_id": charge.customer_id, "method_id": charge.method_id, "last4": last4}
    agreed = {"first": order, "amount": order.amount, "last_week": order.week.number}
    if restored := lottery.activity.filter(action="restored", at__gt=order.placed_at).last():
        # It may have begun once already, and been charged for the week that is now on sale.
        agreed["restored_from"] = (restored.facts or {})["backed_up_at"]
    with held(lottery):
        renewal, is_new = lottery.renewals.get_or_create(
            token=order.renewal_token, defaults={"account": charge.account} | card | agreed
        )
        buyer = order.buyer
        if not is_new:
            return
        if not buyer.keys or is_excluded(lottery, keys_of(buyer)):
            halt(renewal, State.STOPPED, Because.EXCLUDED)
            return
        # Signing up again changes the tickets or the card. A couple may share an address.
        others = renewals().filter(lottery=lottery, first__buyer__keys__overlap=buyer.keys)
        for other in others.exclude(pk=renewal.pk).exclude(state=State.STOPPED):
            if same_name(other.first.buyer.name, buyer.name):
                halt(other, State.STOPPED, Because.REPLACED)
        record(lottery, "renewal", by=SYSTEM, kind="started", order=order.reference)
        if not lottery.has_ended:
            mail.tell(renewal, mail.playing)


def _tell_of_weeks_gone_by() -> None:
    """No order was placed, as when Stripe didn't answer. It doesn't count against the buyer."""
    after_it = Week.objects.filter(
        lottery=OuterRef("lottery"),
        number__gt=OuterRef("last_week") + 1,
        opened_at__gt=OuterRef("changed_at"),
    )
    going = renewals().filter(state=State.ACTIVE, pending=None, restored_from=None).exclude(_ENDED)
    gone_by = going.annotate(missed=Subquery(after_it.order_by("number").values("number")[:1]) - 1)
    for renewal in gone_by.filter(missed__isnull=False).order_by("pk")[:BATCH]:
        with held(renewal.lottery):
            unchanged = going.filter(pk=renewal.pk, last_week=renewal.last_week)
            if unchanged.update(last_week=renewal.missed):
                mail.tell(renewal, mail.missed, renewal.lottery.week(renewal.missed), "")


def _follow_endings() -> None:
    going = renewals().exclude(state=State.STOPPED)
    untold = going.filter(_ENDED, ended_at=None)
    for lottery in Lottery.objects.filter(pk__in=untold.values("lottery")):
        if not lottery.activity.filter(action="settled", at__gt=Clock() - FIRST_CALL).exists():
            _note_end(untold.filter(lottery=lottery), has_ended=True)
    _note_end(going.exclude(_ENDED).exclude(ended_at=None), has_ended=False)
    lapsed = going.filter(_ENDED, ended_at__lt=Clock() - CARDS_KEPT)
    stop_all(going.filter(pk__in=lapsed.values("pk")[:BATCH]), Because.ENDED, tells=False)


@transaction.atomic
def _note_end(some: QuerySet[Renewal], *, has_ended: bool) -> None:
    """Someone who has paused hears nothing, since nothing changes for them."""
    for renewal in some.order_by("pk")[:BATCH]:
        renewal.change(ended_at=clock.now() if has_ended else None)
        if renewal.state == State.ACTIVE:
            mail.tell(renewal, mail.halted if has_ended else mail.playing)
