"""The demo's organisations, which have one of nearly everything, and ways to act in them."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO

from django.conf import settings
from django.core.management import call_command, get_commands
from django.db import connection, transaction
from django.db.models import Count
from django.test import Client

from lottery.accounts.invitations import invite
from lottery.accounts.models import Membership, Role, User
from lottery.accounts.till_passes import issue_till_pass, join_till
from tests.access.text import our_models
from tests.support.lotteries import start_game
from tests.support.people import Person

STAFF = ("manager", "host", "seller", "auditor")

_WRITE = re.compile(r'\b(?:INSERT INTO|(?<!FOR )(?<!KEY )(?<!DO )UPDATE|DELETE FROM) "?(\w+)')
# What even a refused request may touch.
_HOUSEKEEPING = {"django_session", "lottery_idempotencykey", "lottery_tally"}


@dataclass
class Answer:
    status: int
    location: str
    content_type: str
    text: str
    is_download: bool
    # The tables that it wrote to, whether or not that was then rolled back.
    wrote: set[str]
    crash: BaseException | None

    @property
    def is_html(self):
        return self.content_type.startswith("text/html")


class World:
    def __init__(self):
        for command in sorted(name for name in get_commands() if name.startswith("demo_")):
            call_command(command, stdout=StringIO())
        self.people = {
            who: Person(Membership.objects.get(user__email=f"{who}@demo.example"))
            for who in (*STAFF, "outsider")
        }
        manager, outsider = self.people["manager"], self.people["outsider"]
        User.objects.filter(pk=manager.user.pk).update(is_operator=True)
        self.organisation = manager.membership.organisation
        start_game(manager, "sample-fresh").play_week("7H")
        self.rivals = start_game(outsider, "sample-rivals").lottery
        lotteries = self.organisation.lotteries.annotate(played=Count("weeks"))
        self.lottery = lotteries.order_by("-played", "pk")[0]
        invite(
            organisation=self.organisation, email="a@x.example", role=Role.HOST, by=manager.actor
        )
        code = issue_till_pass(lottery=self.lottery, by=manager.actor)
        self.people["volunteer"] = Person(join_till(link=code.link, name="Sample Volunteer"))
        self.tokens, self.sessions = {}, {}
        for who, person in self.people.items():
            self.admit(who, person)
        self.client = Client(raise_request_exception=False)

    def admit(self, who, person):
        self.sessions[who] = person.pages.cookies[settings.SESSION_COOKIE_NAME].value
        if not person.user.is_volunteer:
            self.tokens[who] = person.token

    def ids_for(self, route, name, newest=False):
        """Of real rows that a parameter such as `sale_id`, or `sales/<pk>`, may stand for."""
        before = route.template.partition(f"/<{name}>")[0].rpartition("/")[2]
        words = {name.removesuffix("_id"), before.removesuffix("s").replace("-", "")}
        ours = our_models()
        named = [m for m in ours if any(m._meta.model_name.endswith(word) for word in words)]
        found = [
            model._base_manager.order_by("-pk" if newest else "pk")
            .values_list("pk", flat=True)
            .first()
            for model in named or ours
        ]
        return sorted({pk for pk in found if isinstance(pk, int)})

    def ask(self, who, method, path, data=None):
        """One request as `who`, or as nobody. Whatever it changes is undone."""
        self.client.cookies.clear()
        options = {}
        if path.startswith("/api/"):
            if who in self.tokens:
                options["headers"] = {"Authorization": f"Bearer {self.tokens[who]}"}
            if method == "POST":
                options["content_type"] = "application/json"
        elif who in self.sessions:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = self.sessions[who]
        with undone(), _noting_writes() as wrote:
            response = getattr(self.client, method.lower())(path, data or {}, **options)
            body = response.getvalue()
        return Answer(
            response.status_code,
            response.get("Location", ""),
            response.get("Content-Type", ""),
            body.decode(errors="replace"),
            response.get("Content-Disposition", "").startswith("attachment"),
            wrote - _HOUSEKEEPING,
            response.exc_info and response.exc_info[1],
        )


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def _noting_writes():
    tables = set()

    def note(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if context["cursor"].rowcount:
            tables.update(_WRITE.findall(str(sql)))
        return result

    with connection.execute_wrapper(note):
        yield tables
