"""The bank account that a lottery uses, which others may share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM, Actor, Reach
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, Limited
from lottery.lifecycle.next_game import later_games, this_and_earlier
from lottery.weeks.models import Lottery
from lottery.weeks.reach import within
from office.bank.models import BankAccount, Banking, BookItem


def accounts_for(lottery: Lottery, to: Actor = SYSTEM) -> QuerySet[BankAccount]:
    """Those that it could use. To limited staff, only those that serve none but their own."""
    ours = BankAccount.objects.filter(organisation=lottery.organisation_id)
    if to.reach is not None:
        ours = ours.exclude(bankings=None).exclude(pk__in=_beyond(lottery, to.reach))
    return ours.filter(currency_code=lottery.currency_code).order_by("pk")


def _beyond(lottery: Lottery, reach: Reach) -> QuerySet[Any, Any]:
    others = Lottery.objects.filter(organisation=lottery.organisation_id).exclude(within(reach))
    return Banking.objects.filter(lottery__in=others).values("account")


def is_out_of_reach(lottery: Lottery, reach: Reach) -> bool:
    """A statement can't be divided, so it is for those who reach all that its account serves."""
    own = Banking.objects.filter(lottery=lottery)
    return reach is not None and own.filter(account__in=_beyond(lottery, reach)).exists()


def require_in_reach(lottery: Lottery, reach: Reach) -> None:
    if is_out_of_reach(lottery, reach):
        detail = _("This bank account also serves a lottery that isn't yours. Ask a manager.")
        raise Limited(detail)


def account_of(lottery: Lottery) -> BankAccount | None:
    return accounts_for(lottery).filter(bankings__lottery=lottery).first()


def require_account(lottery: Lottery) -> BankAccount:
    lottery.require_real()
    if account := account_of(lottery):
        return account
    raise Conflict("no_bank_account", _("Say which bank account this lottery uses first."))


def lotteries_of(account: BankAccount) -> dict[int, Lottery]:
    sharing = Lottery.objects.filter(banking__account=account, currency_code=account.currency_code)
    return {lottery.pk: lottery for lottery in sharing.select_related("banking").order_by("pk")}


def told_apart(lottery: Lottery) -> str:
    """A next game usually keeps the last one's name."""
    return f"{lottery.name} ({lottery.slug})" if lottery.has_ended else lottery.name


def lock(account: BankAccount) -> None:
    account.refresh_from_db(from_queryset=BankAccount.objects.select_for_update(no_key=True))


@contextmanager
def account_held(lottery: Lottery, by: Actor) -> Iterator[BankAccount]:
    """For a manager's change. It doesn't stop sales."""
    by.require(Role.MANAGER, lottery)
    with transaction.atomic():
        lock(account := require_account(lottery))
        require_in_reach(lottery, by.reach)
        yield account


@transaction.atomic
def choose_account(
    *, lottery: Lottery, by: Actor, account: int | None = None, name: str = ""
) -> BankAccount:
    """With no `account`, a new one is made. Otherwise a `name` renames it."""
    by.require(Role.MANAGER, lottery)
    lottery.require_real()
    require_in_reach(lottery, by.reach)
    chosen = accounts_for(lottery, by).filter(pk=account).first() if account else None
    if account and not chosen:
        raise BadInput("account", _("Choose one of this organisation's accounts."))
    old = BankAccount.objects.filter(bankings__lottery=lottery).first()
    for each in sorted(filter(None, {old, chosen}), key=lambda each: each.pk):
        lock(each)
    if old and old != chosen and BookItem.objects.filter(lottery=lottery).exclude(match=None)[:1]:
        detail = _("This lottery has matches in “%s”. Undo those, or their statements, first.")
        raise Conflict("already_matched", detail % old, field="account")
    chosen = chosen or BankAccount(
        organisation=lottery.organisation, currency_code=lottery.currency_code
    )
    chosen.name = name or chosen.name or _("Lottery account")
    chosen.save()
    Banking.objects.update_or_create(lottery=lottery, defaults={"account": chosen})
    # One game's cheques and transfers are still reaching the bank while the next is played.
    for game in (*this_and_earlier(lottery.previous), *later_games(lottery)):
        if game.currency_code == lottery.currency_code:
            Banking.objects.get_or_create(lottery=game, defaults={"account": chosen})
    record(lottery, "bank_account", by=by, name=chosen.name)
    return chosen
