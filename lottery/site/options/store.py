"""What the operator has saved. It is in the database, so every machine has it."""

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import Organisation, User
from lottery.encryption import decrypted, encrypted
from lottery.errors import BadInput, Conflict
from lottery.health.models import Setting
from lottery.people.operators import record_everywhere
from lottery.people.organisations import require_operator
from lottery.site.options import values
from tickets.cards.connecting import disconnect
from tickets.cards.provider import is_off

_PURPOSE = "installation settings"


def saved(*, waiting_too: bool = False) -> dict[str, str]:
    rows = Setting.objects.all() if waiting_too else Setting.objects.filter(is_waiting=False)
    return {
        name: decrypted(_PURPOSE, text) if name in values.SECRETS else text
        for name, text in rows.values_list("name", "text")
    }


@transaction.atomic
def save(changes: values.Given, *, by: User) -> None:
    """An empty text removes a setting. The log gets the names, and none of the values."""
    require_operator(by)
    for name in changes:
        if variable := values.fixed_by(name):
            detail = _("%s is set in the environment, so this can’t be changed here.") % variable
            raise Conflict("set_in_environment", detail)
    try:
        values.read(changes)
    except ImproperlyConfigured as error:
        raise BadInput(None, str(error)) from None
    before = saved()
    for name, text in changes.items():
        if text:
            stored = encrypted(_PURPOSE, text) if name in values.SECRETS else text
            row = {"text": stored, "is_waiting": False}
            Setting.objects.update_or_create(name=name, defaults=row)
        else:
            Setting.objects.filter(name=name).delete()
    if changed := [name for name, text in changes.items() if text != before.get(name, "")]:
        record_everywhere("installation_changed", account=by.pk, names=", ".join(changed))


def hold_after_restore() -> list[str]:
    """A drill on a spare computer would otherwise mail and refund real buyers."""
    if _taking_cards().exists():
        Setting.objects.get_or_create(name=Setting.CARDS, text="on")
    reaching_out = Setting.objects.filter(name__in=[*values.WAIT_AFTER_RESTORE, Setting.CARDS])
    return [waiting_words()] if reaching_out.update(is_waiting=True) else []


def _taking_cards() -> QuerySet[Organisation]:
    return Organisation.objects.filter(card_accounts__encrypted_key__gt="").distinct()


def waiting_words() -> str:
    return _(
        "The backup’s settings for mail, cards, Wi-Fi and the like are off until whoever runs "
        "this installation confirms them, under Installation settings."
    )


def waiting() -> dict[str, str]:
    """Those that the environment leaves to the page, and no secret."""
    rows = Setting.objects.filter(is_waiting=True).exclude(name__in=values.SECRETS)
    return {row.name: row.text for row in rows if not values.fixed_by(row.name)}


@transaction.atomic
def decide_waiting(*, use: bool, by: User) -> None:
    require_operator(by)
    if is_off() and not use:
        # First, while Stripe can't be called: the open sessions are the other computer's.
        for organisation in _taking_cards():
            disconnect(organisation=organisation, by=SYSTEM)
    Setting.objects.filter(name=Setting.CARDS).delete()
    names = Setting.objects.filter(is_waiting=True).values_list("name", flat=True)
    held = saved(waiting_too=True)
    save({name: held[name] if use else "" for name in names if not values.fixed_by(name)}, by=by)
