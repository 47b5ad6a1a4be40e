"""What Stripe is asked for a charge. A repeat must ask the very same, or its key is refused."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lottery.web.address import public_url
from tickets.buyers.contacts import email_in
from tickets.buyers.mail import in_language
from tickets.cards.amounts import to_stripe
from tickets.cards.models import Charge
from tickets.cards.provider import Json


def marks(charge: Charge) -> dict[str, str]:
    """They tell our payments from others on the account, even after a restore has lost the row."""
    return {
        "chase_account": charge.account.token,
        "chase_lottery": charge.order.lottery.slug,
        "chase_order": charge.order.reference,
        "chase_charge": charge.token,
    }


def _about(charge: Charge) -> Json:
    return {"metadata": marks(charge), "description": f"Chase the Ace {charge.order}"}


def for_session(charge: Charge) -> Json:
    order, lottery = charge.order, charge.order.lottery
    assert charge.expires_at
    with in_language(order.buyer.language, lottery):
        tickets = ngettext("%d ticket", "%d tickets", order.tickets) % order.tickets
        name = f"{lottery.name} · {tickets} · {_('Week %d') % order.week.number}"
    price = {
        "currency": lottery.currency_code.lower(),
        "unit_amount": to_stripe(charge.amount, lottery.currency),
        "product_data": {"name": name},
    }
    params: Json = {
        "mode": "payment",
        # Wallets count as cards. Other methods can take days, and a draw doesn't wait.
        "allowed_payment_method_types": ["card"],
        "line_items": [{"price_data": price, "quantity": 1}],
        "client_reference_id": order.reference,
        "metadata": marks(charge),
        "payment_intent_data": _about(charge),
        "expires_at": int(charge.expires_at.timestamp()),
        "locale": "fr" if order.buyer.language == "fr" else "auto",
        "success_url": public_url(reverse("back-from-card", args=[lottery.slug, order.token])),
        "cancel_url": order.url,
    }
    if (email := email_in(order.buyer.contact)) and not order.hides_email:
        params["customer_email"] = email
    if order.saves_card:
        params["customer_creation"] = "always"
        params["payment_intent_data"]["setup_future_usage"] = "off_session"
    return params


def for_saved_card(charge: Charge) -> Json:
    lottery = charge.order.lottery
    return _about(charge) | {
        "amount": to_stripe(charge.amount, lottery.currency),
        "currency": lottery.currency_code.lower(),
        "customer": charge.customer_id,
        "payment_method": charge.method_id,
        "allowed_payment_method_types": ["card"],
        "off_session": True,
        "confirm": True,
    }
