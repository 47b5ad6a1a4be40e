"""Every record that an organisation holds about one person."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from draws.deck.models import DeckRecord
from draws.ineligible.models import IneligiblePerson
from draws.night.models import Claim
from draws.prizes.models import Payee, Payout
from lottery.accounts.models import Organisation, User
from lottery.errors import BadInput
from lottery.matching import folded, may_be_same_name, name_words, same_name
from lottery.outbox.models import Mail, MailState
from lottery.searching import Searchable, saying
from office.bank.models import BankLine, BookItem
from public_site.mail.models import Subscription
from tickets.buyers.contacts import contact_keys
from tickets.buyers.models import Exclusion, OwnLimit
from tickets.members.models import ClubMember
from tickets.orders.models import Order, OrderQuerySet
from tickets.rolls.models import Issue
from tickets.sales.models import Buyer, Sale, SaleQuerySet

# A name and a contact, exactly as some record has them.
Spelling = tuple[str, str]


@dataclass(frozen=True)
class Person:
    """A name alone matches every namesake. With a contact too, it adds only records with none.

    Whoever has looked at the records can instead say which spellings are this person's.
    """

    name: str
    contact: str
    only: Collection[Spelling] | None = None

    def is_named(self, name: str) -> bool:
        return same_name(name, self.name)

    def is_reached_at(self, contact: str) -> bool:
        shared = set(contact_keys(self.contact)) & set(contact_keys(contact))
        return bool(shared or (contact and folded(contact) == folded(self.contact)))

    def may_be(self, name: str, contact: str) -> bool:
        return self.is_reached_at(contact) or may_be_same_name(name, self.name)

    def matches(self, name: str, contact: str) -> bool:
        if self.only is not None:
            return (name, contact) in self.only and self.may_be(name, contact)
        is_another = bool(self.contact and contact_keys(contact))
        return self.is_reached_at(contact) or (self.is_named(name) and not is_another)

    def as_filter(self) -> Q:
        """Buyers are too many to go through one by one. This finds those who may be the person."""
        found = Q(keys__overlap=contact_keys(self.contact))
        for text in filter(None, (self.name, self.contact)):
            found |= saying("words", text)
        return found


@dataclass(frozen=True, kw_only=True)
class Holdings:
    buyers: list[Buyer]
    club_members: list[ClubMember] = field(default_factory=list)
    sales: SaleQuerySet
    orders: OrderQuerySet
    subscriptions: QuerySet[Subscription]
    mail: QuerySet[Mail]
    own_limits: QuerySet[OwnLimit] = field(default_factory=OwnLimit.objects.none)
    bank_lines: list[BankLine] = field(default_factory=list)
    # These outlast an erasure.
    claims: list[Claim]
    # Other people's claims that name this person as their proxy or a witness.
    mentions: list[Claim]
    payees: list[Payee]
    exclusions: list[Exclusion]
    ineligible: list[IneligiblePerson]
    # Staff and volunteers, whom the books name for the money that they handled.
    sellers: list[User] = field(default_factory=list)
    deck_records: list[DeckRecord] = field(default_factory=list)
    # Spellings that may be this person's, and weren't taken for theirs.
    namesakes: set[Spelling] = field(default_factory=set)

    @property
    def spellings(self) -> set[Spelling]:
        bought = {(buyer.name, buyer.contact) for buyer in self.buyers}
        bought |= {(member.name, member.contact) for member in self.club_members}
        return bought | {(claim.name, claim.contact) for claim in self.claims}


def holdings(
    organisation: Organisation,
    *,
    name: str = "",
    contact: str = "",
    only: Collection[Spelling] | None = None,
) -> Holdings:
    if not (name or contact):
        raise BadInput("contact", _("Give an email address, a phone number or a name."))
    person = Person(name, contact, only)
    sales = Sale.objects.filter(lottery__organisation=organisation)
    orders = Order.objects.with_money().filter(lottery__organisation=organisation)
    ours = Exists(sales.filter(buyer=OuterRef("pk"))) | Exists(orders.filter(buyer=OuterRef("pk")))
    near = list(Buyer.objects.filter(ours, person.as_filter()).order_by("pk"))
    buyers = [buyer for buyer in near if person.matches(buyer.name, buyer.contact)]
    # An order's phone number is kept apart from its email.
    phoned = Buyer.objects.filter(ours, details__keys__overlap=contact_keys(contact)).order_by("pk")
    buyers += [
        one
        for one in phoned
        if one not in buyers and (only is None or (one.name, one.contact) in only)
    ]
    listed = list(organisation.club_members.order_by("pk"))
    members = [member for member in listed if person.matches(member.name, member.contact)]
    # A member may have ordered under another name or address.
    buyers += Buyer.objects.filter(member__in=members).exclude(pk__in=[one.pk for one in buyers])
    all_claims = Claim.objects.filter(week__lottery__organisation=organisation).order_by("pk")
    all_claims = all_claims.select_related("week__lottery")
    claims = [claim for claim in all_claims if person.matches(claim.name, claim.contact)]
    payees = Payee.objects.filter(prize__week__lottery__organisation=organisation).order_by("pk")
    unchosen = Person(name, contact)
    exclusions = [e for e in organisation.exclusions.all() if unchosen.matches(e.name, e.contact)]
    decks = DeckRecord.objects.filter(lottery__organisation=organisation).select_related("lottery")
    spelled = (
        {(one.name, one.contact) for one in near}
        | {(m.name, m.contact) for m in listed}
        | {(c.name, c.contact) for c in all_claims}
    )
    # One record may lead to another address: a till sale gave both a phone and an email.
    contacts = [contact, *(buyer.contact for buyer in buyers), *(claim.contact for claim in claims)]
    contacts += [member.contact for member in members]
    keys = {key for each in contacts for key in contact_keys(each)}
    mail = organisation.mail.exclude(state=MailState.ERASED).order_by("pk")
    recipients = mail.order_by().values_list("recipient", flat=True).distinct()
    namesakes = {each for each in spelled if person.may_be(*each) and not person.matches(*each)}
    # A statement has no contact by which to tell namesakes apart.
    names = set() if namesakes else {name, *(one.name for one in buyers)}
    references = list(orders.filter(buyer__in=buyers).values_list("reference", flat=True))
    theirs = [p for p in payees.select_related("prize__week__lottery") if person.is_named(p.name)]
    items = Q(kind__in=("order_payment", "refund"), reference__in=references)
    items |= Q(key__in=_bank_keys(sales.filter(buyer__in=buyers), claims, theirs))
    return Holdings(
        bank_lines=_bank_lines(organisation, references, items, names, contacts),
        club_members=members,
        buyers=buyers,
        sales=sales.filter(buyer__in=buyers).select_related("week", "lottery").order_by("pk"),
        orders=orders.filter(buyer__in=buyers).select_related("week", "lottery").order_by("pk"),
        subscriptions=Subscription.objects.filter(lottery__organisation=organisation, key__in=keys),
        mail=mail.filter(recipient__in=[to for to in recipients if keys & set(contact_keys(to))]),
        own_limits=organisation.own_limits.filter(keys__overlap=list(keys)),
        claims=claims,
        mentions=[c for c in all_claims if any(map(person.is_named, [c.proxy, *c.witnesses]))],
        payees=theirs,
        exclusions=exclusions,
        ineligible=[one for one in organisation.ineligible.all() if person.is_named(one.name)],
        sellers=_sellers(organisation, person),
        deck_records=[d for d in decks if any(map(person.is_named, [d.keeper, *d.witnesses]))],
        namesakes=namesakes,
    )


def _bank_keys(sales: SaleQuerySet, claims: list[Claim], payees: list[Payee]) -> list[str]:
    """Their sales and prizes, as the bank's side of the books names them."""
    paid = Q(payee__in=payees)
    for claim in claims:
        paid |= Q(
            payee__name="", payee__prize__week=claim.week, payee__prize__attempt=claim.attempt
        )
    return [
        *(f"sale:{pk}" for pk in sales.values_list("pk", flat=True)),
        *(f"prize_paid:{pk}" for pk in Payout.objects.filter(paid).values_list("pk", flat=True)),
    ]


def _bank_lines(
    organisation: Organisation, orders: list[str], items: Q, names: set[str], contacts: list[str]
) -> list[BankLine]:
    """Those for the person's orders or `items`, and any other with their whole name or contact."""
    lines = BankLine.objects.filter(account__organisation=organisation).exclude(description="")
    paid = BookItem.objects.filter(items, lottery__organisation=organisation)
    theirs = list(lines.filter(Q(orders__overlap=orders) | Q(match__in=paid.values("match"))))
    wanted = {words for name in names if len(words := name_words(name)) > 1}
    wanted |= {name_words(each) for each in contacts if contact_keys(each)}
    for words in wanted:
        others = lines.filter(orders=[]).alias(words=Searchable("description"))
        near = others.filter(saying("words", max(words, key=len)))
        theirs += [line for line in near if words <= name_words(line.description)]
    return sorted(set(theirs), key=lambda line: line.pk)


def _sellers(organisation: Organisation, person: Person) -> list[User]:
    """Someone who only carried a roll has a name and no account."""
    user = OuterRef("pk")
    ours = (
        Exists(organisation.memberships.filter(user=user))
        | Exists(Issue.objects.filter(seller=user, roll__lottery__organisation=organisation))
        | Exists(Sale.objects.filter(seller=user, lottery__organisation=organisation))
    )
    users = User.objects.order_by("pk").values_list("pk", "name", "email")
    named = [
        pk for pk, name, email in users if person.is_named(name) or person.is_reached_at(email)
    ]
    return list(User.objects.filter(ours, pk__in=named).order_by("pk"))
