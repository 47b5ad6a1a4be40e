"""Sample organisations and people, and the file that says how to sign in as them."""

import json
import secrets
from pathlib import Path

from django.conf import settings
from django.db import transaction

from lottery.accounts.models import Membership, Organisation, Role, User
from lottery.errors import Conflict
from lottery.people.organisations import DEMO, DEMO_OUTSIDER
from lottery.people.tokens import issue_token
from lottery.people.users import find_user
from lottery.private_files import write_privately

ORGANISATIONS = {DEMO: "Sample Legion (demo)", DEMO_OUTSIDER: "Sample Rugby Club (demo)"}
PEOPLE = {
    "manager": (DEMO, Role.MANAGER),
    "host": (DEMO, Role.HOST),
    "seller": (DEMO, Role.SELLER),
    "auditor": (DEMO, Role.AUDITOR),
    "outsider": (DEMO_OUTSIDER, Role.MANAGER),
}

Logins = dict[str, dict[str, str]]


def demo_file() -> Path:
    return Path(settings.DATA_DIR) / "demo.json"


@transaction.atomic
def ensure_demo_accounts() -> Logins:
    """Makes new secrets only when the accounts or the file are missing."""
    if Organisation.objects.filter(slug=DEMO, is_demo=True).exists() and (logins := _read()):
        return logins
    logins = {who: _hire(who, slug, role) for who, (slug, role) in PEOPLE.items()}
    demo_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_privately(demo_file(), json.dumps({"users": logins}, indent=2).encode())
    return logins


def _hire(who: str, slug: str, role: Role) -> dict[str, str]:
    organisation, _new = Organisation.objects.get_or_create(
        slug=slug, defaults={"name": ORGANISATIONS[slug], "is_demo": True}
    )
    email, password = f"{who}@demo.example", secrets.token_hex(8)
    user = find_user(email) or User.objects.create(email=email, name=f"Sample {who.title()}")
    is_real = user.is_operator or user.memberships.filter(organisation__is_demo=False).exists()
    if is_real or not organisation.is_demo:
        raise Conflict("not_demo", f"{email} or “{slug}” is in real use, so it can't be a sample.")
    user.set_password(password)
    user.save()
    member, _new = Membership.objects.update_or_create(
        organisation=organisation, user=user, defaults={"role": role}
    )
    token = issue_token(membership=member, name="Sample token")
    return {"email": email, "password": password, "token": token}


def _read() -> Logins | None:
    try:
        logins: Logins = json.loads(demo_file().read_text())["users"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
    return logins
