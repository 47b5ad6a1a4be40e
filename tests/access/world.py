"""The demo's organisations, which have one of nearly everything, and ways to act in them."""

import re
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from io import StringIO

from django.conf import settings
from django.core.management import call_command, get_commands
from django.db import connection, transaction
from django.db.models import CharField, Count
from django.test import Client

from lottery.accounts.models import Membership, Organisation, Role, User
from lottery.people.invitations import invite
from lottery.people.till_passes import issue_till_pass, join_till
from tests.access.text import our_models
from tests.support.lotteries import start_game
from tests.support.options import options_undone
from tests.support.people import Person, hire

STAFF = ("manager", "host", "seller", "auditor")
_NOT_ROWS = {"slug", "org", "number", "name"}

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
        manager = self.people["manager"]
        User.objects.filter(pk=manager.user.pk).update(is_operator=True)
        self.organisation = manager.membership.organisation
        (fresh := start_game(manager, "sample-fresh")).play_week("7H")
        lotteries = self.organisation.lotteries.annotate(played=Count("weeks"))
        self.lottery = lotteries.order_by("-played", "pk")[0]
        invite(
            organisation=self.organisation, email="a@x.example", role=Role.HOST, by=manager.actor
        )
        code = issue_till_pass(lottery=self.lottery, by=manager.actor)
        self.people["volunteer"] = Person(join_till(link=code.link, name="Sample Volunteer"))
        # Managers who are limited to the lottery in each address, and to another.
        for who, only in (("limited", self.lottery), ("elsewhere", fresh.lottery)):
            self.people[who] = hire(self.organisation, Role.MANAGER, f"Sample {who}", [only])
        self.tokens, self.sessions = {}, {}
        for who, person in self.people.items():
            self.admit(who, person)
        self.client = Client(raise_request_exception=False)

    def stranger(self):
        """Adds the manager of a new organisation, and returns its address's parameters."""
        person = hire(Organisation.objects.create(slug="new", name="Sample New"), Role.MANAGER)
        self.admit("stranger", person)
        return {"slug": start_game(person, "sample-new").slug, "org": "new"}

    def admit(self, who, person):
        self.sessions[who] = person.pages.cookies[settings.SESSION_COOKIE_NAME].value
        if not person.user.is_volunteer:
            self.tokens[who] = person.token

    def real_values(self, route):
        """For each parameter that stands for a row, such as `sale_id` or `code`: oldest first."""
        found = {name: _real_values(route, name) for name in route.samples.keys() - _NOT_ROWS}
        return {name: values for name, values in found.items() if values}

    def address(self, route, row=0, **given):
        rows = {name: values[row] for name, values in self.real_values(route).items()}
        here = {"slug": self.lottery.slug, "org": self.organisation.slug}
        return route.path(**here | rows | given)

    def ask(self, who, method, path, data=None, *, undo=True):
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
        with undone() if undo else nullcontext(), options_undone(), _noting_writes() as wrote:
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


def _real_values(route, name):
    column = "pk" if re.fullmatch(r"(\w+_)?(id|pk)", name) else name
    before = route.template.partition(f"/<{name}>")[0].rpartition("/")[2]
    words = (name.removesuffix("_id"), before.removesuffix("s").replace("-", ""))
    able = [m for m in our_models() if column == "pk" or column in _codes(m)]
    named = [model for model in able if model._meta.model_name.endswith(words)]
    values = []
    for model in named or able:
        rows = model._base_manager.order_by("pk").values_list(column, flat=True)
        values += [rows.first(), rows.last()]
    return [value for value in dict.fromkeys(values) if value and route.accepts(name, value)]


def _codes(model):
    """The text fields that can single out a row."""
    together = {name for rule in model._meta.constraints for name in getattr(rule, "fields", ())}
    texts = [field for field in model._meta.concrete_fields if isinstance(field, CharField)]
    return {field.name for field in texts if field.unique or field.name in together}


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
