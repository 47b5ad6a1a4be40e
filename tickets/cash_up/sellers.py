"""Cashing up one seller, who may also hold paper tickets."""

from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role, User
from lottery.errors import Conflict, NotFound
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cash.cash_ups import count_cash, latest_count
from tickets.cash.models import CashUp
from tickets.rolls.issuing import issues_out, roll_sellers


def find_seller(lottery: Lottery, user_id: int | None) -> User | None:
    """Anyone who sells now or has ever handled this lottery's money."""
    if user_id is None:
        return None
    # The last reads the whole ledger, so it is asked only if the others fail.
    signs = (
        roll_sellers(lottery).filter(pk=user_id),
        lottery.sales.filter(seller=user_id, amount__gt=0),
        lottery.postings.filter(user=user_id),
    )
    if any(rows.exists() for rows in signs):
        return User.objects.get(pk=user_id)
    raise NotFound(_("That person doesn't sell for this lottery."))


def cash_up_seller(
    *,
    lottery: Lottery,
    seller: int | None,
    counted: int,
    by: Actor,
    float_given: int = 0,
    card: int = 0,
    note: str = "",
    takings: int | None = None,
    after: int | None = None,
) -> CashUp:
    """Sellers may count their own.

    The counter's screen showed `takings`, and knew of the count with the id `after`, or 0 for none.
    """
    by.require(Role.SELLER if seller and seller == by.user_id else Role.HOST, lottery)
    find_seller(lottery, seller)
    with held(lottery):
        if issue := issues_out(lottery).filter(seller=seller).first():
            detail = _("%s is still out, so its cash isn't known. Have it taken back first.")
            raise Conflict("roll_out", detail % issue)
        last = latest_count(lottery, seller)
        cash_up = count_cash(
            lottery, seller, by=by, counted=counted, float_given=float_given, card=card, note=note
        )
        if last and (after not in (None, last.pk) or _is_same_money(cash_up, last)):
            raise _already_counted(last)
        if takings not in (None, cash_up.takings):
            detail = _("The takings are now %s, since this screen was loaded. Count again.")
            raise Conflict("stale", detail % formats.money(cash_up.takings, lottery))
        return cash_up


def _is_same_money(count: CashUp, last: CashUp) -> bool:
    """The new count is over by about what the last one found, and not by what it missed."""
    found = last.counted - last.float_given
    if count.difference == -last.difference != found:
        return False
    if count.takings:
        is_recent = not last.signed_at or last.was_made_since(count.lottery.latest_week())
        return count.difference == found > 0 and is_recent
    return 2 * count.difference > found > 0


def _already_counted(last: CashUp) -> Conflict:
    detail = _(
        "%(who)s already counted this cash on %(when)s, and found %(amount)s. Open that count to"
        " sign it off or, if it is wrong, to undo it."
    ) % {
        "who": last.counted_by or "—",
        "when": formats.when(last.counted_at, last.lottery),
        "amount": formats.money(last.counted, last.lottery),
    }
    return Conflict("already_counted", detail, cash_up=last.pk)
