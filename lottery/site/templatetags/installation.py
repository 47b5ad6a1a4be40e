from django import template

from lottery.web import address

register = template.Library()
register.simple_tag(address.public_reach)
register.simple_tag(address.public_url)
