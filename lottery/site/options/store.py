"""What the operator has saved. It is in the database, so every machine has it."""

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.models import User
from lottery.encryption import decrypted, encrypted
from lottery.errors import BadInput, Conflict
from lottery.health.models import Setting
from lottery.people.operators import record_everywhere
from lottery.people.organisations import require_operator
from lottery.site.options import values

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
