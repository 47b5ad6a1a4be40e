"""Cashing up one seller, who may also hold paper tickets."""

from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role, User
from lottery.errors import Conflict, NotFound
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cash.cash_ups import count_cash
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
) -> CashUp:
    """Sellers may count their own. `takings` is what the counter's screen showed."""
    by.require(Role.SELLER if seller and seller == by.user_id else Role.HOST, lottery)
    find_seller(lottery, seller)
    with held(lottery):
        if issue := issues_out(lottery).filter(seller=seller).first():
            detail = _("%s is still out, so its cash isn't known. Have it taken back first.")
            raise Conflict("roll_out", detail % issue)
        cash_up = count_cash(
            lottery, seller, by=by, counted=counted, float_given=float_given, card=card, note=note
        )
        if takings not in (None, cash_up.takings):
            detail = _("The takings are now %s, since this screen was loaded. Count again.")
            raise Conflict("stale", detail % formats.money(cash_up.takings, lottery))
        return cash_up
