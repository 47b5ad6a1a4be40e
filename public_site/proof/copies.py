"""The one-page verifier: the app's own copy, the organiser's chosen one, and links to them."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote, urlencode

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import BadInput
from lottery.web.address import public_url
from lottery.weeks.models import Lottery

FILE = Path(__file__).with_name("verifier.html")
LONGEST_ADDRESS = 300


@cache
def own_copy() -> tuple[str, str]:
    """The file, and a content policy that lets its own scripts and styles run, and no others."""
    html = FILE.read_text(encoding="utf-8")

    def hashes(tag: str) -> str:
        blocks = re.findall(f"<{tag}>(.*?)</{tag}>", html, re.DOTALL)
        digests = (b64encode(sha256(block.encode()).digest()).decode() for block in blocks)
        return " ".join(f"'sha256-{digest}'" for digest in digests)

    return html, (
        f"default-src 'none'; script-src {hashes('script')}; style-src {hashes('style')}; "
        "img-src data:; connect-src http: https:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )


def link(lottery: Lottery, *, own: bool = False, **filled: object) -> str:
    """To the chosen copy, if there is one. Its host never sees what follows the `#`."""
    copy, proof = lottery.organisation.verifier_url, reverse("proof", args=[lottery.slug])
    if own or not copy:
        copy = reverse("verifier")
    else:
        proof = public_url(proof)
    given = {"proof": proof, **filled, "lang": get_language()}
    facts = {name: value for name, value in given.items() if value}
    return f"{copy}#{urlencode(facts, safe='/:', quote_via=quote)}"


@transaction.atomic
def choose_copy(*, organisation: Organisation, by: Actor, url: str) -> None:
    """An empty address goes back to the app's own copy."""
    by.require(Role.MANAGER, organisation)
    if url := url.strip().partition("#")[0]:
        try:
            URLValidator(["http", "https"])(url)
        except ValidationError:
            raise BadInput("url", _("Give a whole web address, which begins https://.")) from None
        if url.lower().startswith(public_url("/").lower()):
            detail = _("That address is this site's own. Give one that someone else looks after.")
            raise BadInput("url", detail)
    if url != organisation.verifier_url:
        organisation.verifier_url = url
        organisation.save(update_fields=["verifier_url"])
        record(organisation, "verifier_chosen" if url else "verifier_removed", by=by, url=url)
