"""What really happened, in cents. It imports nothing from the product."""

from collections import Counter
from dataclasses import dataclass, field

# The price of each bundle, by the number of tickets in it.
PRICES = {1: 500, 3: 1000}


@dataclass(eq=False)
class Purchase:
    """Tickets that someone paid for. `id` is the product's name for the sale."""

    tickets: set[tuple[str, int]]
    amount: int
    paid_by: str = "cash"
    id: int | None = None
    # The seller who still holds its cash.
    tin: str | None = None


@dataclass
class Turn:
    """A runner-up has no card."""

    card: str | None
    absent: bool


@dataclass
class Week:
    number: int
    purchases: list[Purchase] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)

    @property
    def cards(self):
        return [turn.card for turn in self.turns if turn.card]

    @property
    def card(self):
        """The night's last, once it has been drawn."""
        return self.cards[-1] if self.turns else None

    @property
    def sales(self):
        return sum(purchase.amount for purchase in self.purchases)

    @property
    def tickets(self):
        return {ticket for purchase in self.purchases for ticket in purchase.tickets}


@dataclass(eq=False)
class Order:
    reference: str
    email: str
    tickets: int
    price: int
    # What the buyer has paid, and had neither tickets nor a refund for.
    spare: int = 0


@dataclass
class World:
    """One game's money and tickets."""

    weeks: list[Week] = field(default_factory=lambda: [Week(1)])
    orders: list[Order] = field(default_factory=list)
    # Cash is in a seller's tin until it is counted, and then in the box.
    tins: Counter = field(default_factory=Counter)
    box: int = 0
    bank: int = 0
    # Amounts and their words, until the bank posts them.
    at_the_bank: list[tuple[int, str]] = field(default_factory=list)
    # Card payments that Stripe has yet to pay out, and those that a cardholder's bank took back.
    with_stripe: int = 0
    disputed: int = 0
    # By seller.
    lost: Counter = field(default_factory=Counter)
    # By week, turn and kind of prize.
    handed: Counter = field(default_factory=Counter)
    # By the name of the row in a licence report.
    paid: Counter = field(default_factory=Counter)
    # The reserve that went to the next game.
    carried: int = 0

    @property
    def week(self):
        return self.weeks[-1]

    @property
    def cash(self):
        return self.box + self.tins.total()

    @property
    def is_won(self):
        return self.week.card == "AS"

    def through_the_bank(self, amount, words):
        self.bank += amount
        self.at_the_bank.append((amount, words))

    def receive(self, amount, paid_by, tin=None, words=""):
        if paid_by != "cash":
            self.through_the_bank(amount, words or paid_by)
        elif tin:
            self.tins[tin] += amount
        else:
            self.box += amount

    def pay(self, amount, paid_by, tin=None):
        self.receive(-amount, paid_by, tin)

    def buy(self, purchase):
        self.week.purchases.append(purchase)
        self.receive(purchase.amount, purchase.paid_by, purchase.tin)
        return purchase

    def hand_in(self, tin):
        self.box += self.tins.pop(tin, 0)
        for week in self.weeks:
            for purchase in week.purchases:
                purchase.tin = None if purchase.tin == tin else purchase.tin
