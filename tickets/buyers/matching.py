"""How every search compares what was typed with a buyer's name and contact."""

from django.db.models import Q

from lottery.searching import saying
from tickets.buyers.contacts import contact_keys


def mailboxes_in(text: str) -> list[str]:
    return [key for key in contact_keys(text) if "@" in key]


def buyer_matches(text: str, through: str = "buyer__") -> Q:
    """By its words, or as another spelling of one mailbox. Each half has an index."""
    found = saying(f"{through}words", text)
    if mailboxes := mailboxes_in(text):
        found |= Q((f"{through}keys__overlap", mailboxes))
    return found
