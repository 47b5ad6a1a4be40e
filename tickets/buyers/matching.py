"""How every search compares what was typed with a buyer's name and contact."""

from django.db.models import Q


def buyer_matches(text: str, through: str = "buyer__") -> Q:
    """The index `buyers_by_text` must be on the same expressions."""
    return Q((f"{through}name__icontains", text)) | Q((f"{through}contact__icontains", text))
