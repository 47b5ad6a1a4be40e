from django import template

from draws.in_use import InUse
from lottery.weeks.models import Lottery

register = template.Library()


@register.simple_tag
def in_use(lottery: Lottery) -> InUse:
    return InUse(lottery)
