"""Who runs the installation."""

from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import Organisation
from lottery.activity.log import record


def record_everywhere(action: str, **facts: object) -> None:
    """The installation has no log of its own, and each organisation's auditor should know."""
    for organisation in Organisation.objects.filter(is_demo=False):
        record(organisation, action, by=SYSTEM, **facts)
