"""Every record that an organisation holds about one person."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from draws.ineligible.models import IneligiblePerson
from draws.ineligible.services import name_words
from draws.night.models import Claim
from draws.prizes.models import Payee
from lottery.accounts.models import Organisation
from lottery.errors import BadInput
from lottery.outbox.models import Mail, MailState
from public_site.mail.models import Subscription
from tickets.buyers.contacts import contact_keys
from tickets.buyers.models import Exclusion
from tickets.orders.models import Order, OrderQuerySet
from tickets.sales.models import Buyer, Sale, SaleQuerySet


@dataclass(frozen=True)
class Person:
    """A name alone matches every namesake. With a contact too, it adds only records with none."""

    name: str
    contact: str

    def is_named(self, name: str) -> bool:
        return bool(name_words(name)) and name_words(name) == name_words(self.name)

    def matches(self, name: str, contact: str) -> bool:
        ours, theirs = set(contact_keys(self.contact)), set(contact_keys(contact))
        if self.contact and (ours & theirs or contact.casefold() == self.contact.casefold()):
            return True
        return self.is_named(name) and not (self.contact and theirs)

    def as_filter(self) -> Q:
        """The same for buyers, who are too many to go through one by one."""
        named = Q(name__iexact=self.name) if self.name else Q(pk=None)
        if not self.contact:
            return named
        same = Q(keys__overlap=contact_keys(self.contact)) | Q(contact__iexact=self.contact)
        return same | (named & Q(keys=[]))


@dataclass(frozen=True, kw_only=True)
class Holdings:
    buyers: list[Buyer]
    sales: SaleQuerySet
    orders: OrderQuerySet
    subscriptions: QuerySet[Subscription]
    mail: QuerySet[Mail]
    # These outlast an erasure.
    claims: list[Claim]
    # Other people's claims that name this person as their proxy or a witness.
    mentions: list[Claim]
    payees: list[Payee]
    exclusions: list[Exclusion]
    ineligible: list[IneligiblePerson]


def holdings(organisation: Organisation, *, name: str = "", contact: str = "") -> Holdings:
    if not (name or contact):
        raise BadInput("contact", _("Give an email address, a phone number or a name."))
    person = Person(name, contact)
    sales = Sale.objects.filter(lottery__organisation=organisation)
    orders = Order.objects.with_money().filter(lottery__organisation=organisation)
    ours = Exists(sales.filter(buyer=OuterRef("pk"))) | Exists(orders.filter(buyer=OuterRef("pk")))
    buyers = list(Buyer.objects.filter(ours, person.as_filter()).order_by("pk"))
    all_claims = Claim.objects.filter(week__lottery__organisation=organisation).order_by("pk")
    all_claims = all_claims.select_related("week__lottery")
    claims = [claim for claim in all_claims if person.matches(claim.name, claim.contact)]
    payees = Payee.objects.filter(prize__week__lottery__organisation=organisation).order_by("pk")
    exclusions = [e for e in organisation.exclusions.all() if person.matches(e.name, e.contact)]
    # One record may lead to another address: a till sale gave both a phone and an email.
    contacts = [contact, *(buyer.contact for buyer in buyers), *(claim.contact for claim in claims)]
    keys = {key for each in contacts for key in contact_keys(each)}
    mail = organisation.mail.exclude(state=MailState.ERASED).order_by("pk")
    recipients = mail.order_by().values_list("recipient", flat=True).distinct()
    return Holdings(
        buyers=buyers,
        sales=sales.filter(buyer__in=buyers).select_related("week", "lottery").order_by("pk"),
        orders=orders.filter(buyer__in=buyers).select_related("week", "lottery").order_by("pk"),
        subscriptions=Subscription.objects.filter(lottery__organisation=organisation, key__in=keys),
        mail=mail.filter(recipient__in=[to for to in recipients if keys & set(contact_keys(to))]),
        claims=claims,
        mentions=[c for c in all_claims if any(map(person.is_named, [c.proxy, *c.witnesses]))],
        payees=[
            p for p in payees.select_related("prize__week__lottery") if person.is_named(p.name)
        ],
        exclusions=exclusions,
        ineligible=[one for one in organisation.ineligible.all() if person.is_named(one.name)],
    )
