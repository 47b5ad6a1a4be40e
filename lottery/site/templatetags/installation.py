from django import template
from django.conf import settings

from lottery.accounts.models import Role
from lottery.site.health import troubles
from lottery.web import address

register = template.Library()
register.simple_tag(address.public_reach)
register.simple_tag(address.public_url)


@register.simple_tag(takes_context=True)
def staff_warnings(context: template.Context) -> list[troubles.Trouble]:
    request = context.get("request")
    if request is None or not settings.WARN_ON_STAFF_PAGES:
        return []
    actor = getattr(request, "actor", None)
    in_charge = (actor and actor.can(Role.MANAGER)) or getattr(request.user, "is_operator", False)
    return [trouble for trouble in troubles.current() if in_charge or trouble.concerns_everyone]
