"""Rules that contradict each other, and why."""

from collections.abc import Iterator

from lottery.cards import ALL_CARDS, JOKERS, card_name
from lottery.errors import BadInput
from lottery.rules.house import Method, Overflow, Rules
from lottery.rules.spelling import SMALLEST_DECK, field_of

Found = Iterator[tuple[str, str]]

FIXED_FOR_GOOD = ("deck", "target", "reshuffle", "reset_jokers", "seed")


def check_playable(rules: Rules) -> None:
    """What any proof must satisfy, whoever wrote it."""
    _refuse_first(_unplayable(rules))


def check_rules(rules: Rules) -> None:
    """What a lottery must satisfy to be set up here."""
    for conflicts in (_unplayable, _in_the_deck, _in_the_prizes, _in_the_selling):
        _refuse_first(conflicts(rules))


def check_amendment(before: Rules, after: Rules) -> None:
    _refuse_first(
        (name, "This can't be amended, because every ticket so far was sold on it.")
        for name in FIXED_FOR_GOOD
        if getattr(before, name) != getattr(after, name)
    )


def _refuse_first(conflicts: Found) -> None:
    for rule, reason in conflicts:
        raise BadInput(field_of(rule), reason)


def _unplayable(rules: Rules) -> Found:
    if len(set(rules.deck)) < len(rules.deck):
        yield "deck", "The deck holds a card twice."
    if rules.target not in rules.deck:
        yield "target", f"The {card_name(rules.target)} isn't in the deck, so nobody could win."
    if rules.beneficiary_percent < 0:
        total = 100 - rules.beneficiary_percent
        yield "jackpot_percent", f"The shares add up to {total}% of sales, which is over 100%."
    for name in ("winner_percent", "absent_percent"):
        if getattr(rules, name) == 0:
            yield name, "A winner must win something. Give a share above 0%, or switch this off."


def _in_the_deck(rules: Rules) -> Found:
    if len(rules.deck) < SMALLEST_DECK:
        yield "deck", f"A deck has {SMALLEST_DECK} to {len(ALL_CARDS)} cards."
    for card, _prize in rules.card_prizes:
        if card == rules.target:
            yield "card_prizes", f"The {card_name(card)} wins the jackpot, not a fixed prize."
        if card not in rules.deck:
            yield "card_prizes", f"The {card_name(card)} has a prize but isn't in the deck."
    jokers = set(JOKERS).intersection(rules.deck) - {rules.target}
    if (rules.reset_jokers or 0) > len(jokers):
        yield "reset_jokers", "The deck has too few jokers for the board ever to be reset."


def _in_the_prizes(rules: Rules) -> Found:
    if not (rules.jackpot_percent or rules.seed or rules.step or rules.guarantee):
        yield (
            "jackpot_percent",
            "Nothing goes into the jackpot. Give it a share of sales or a seed.",
        )
    for name in ("seed", "guarantee"):
        if rules.cap and (getattr(rules, name) or 0) > rules.cap:
            yield name, f"The {name} is more than the jackpot's cap."
    if rules.cap_overflow == Overflow.MUST_GO and not rules.cap:
        yield "cap", "A must-go night at the cap needs a cap."
    for name in ("miss_prize", "misses_share"):
        if getattr(rules, name) and not rules.can_be_must_go:
            yield name, "This applies only on a must-go night, and these rules never have one."
    if rules.miss_prize and rules.misses_share:
        yield "misses_share", "Misses either share the weekly prize or get a fixed one, not both."
    if rules.misses_share and not rules.weekly_percent:
        yield "misses_share", "There is no weekly prize for the misses to share."


def _in_the_selling(rules: Rules) -> Found:
    if not rules.prices:
        yield "prices", "Give at least one price. A free ticket's price is 0."
    if len({price.tickets for price in rules.prices}) < len(rules.prices):
        yield "prices", "Two bundles have the same number of tickets."
    if rules.is_free and not (rules.seed or rules.step or rules.guarantee):
        yield "prices", "With free tickets, the jackpot needs a seed, a step or a guarantee."
    if rules.slips and not rules.is_free:
        yield "slips", "Unnumbered slips are only for free entry: paid tickets need numbers."
    if rules.slips and rules.ticket_method != Method.DRUM:
        yield "slips", "Unnumbered slips can be drawn only from a drum."
    yield from _among_beneficiaries(rules)


def _among_beneficiaries(rules: Rules) -> Found:
    shares = [beneficiary.percent for beneficiary in rules.beneficiaries]
    if len({b.name.casefold() for b in rules.beneficiaries}) < len(shares):
        yield "beneficiaries", "A beneficiary is listed twice."
    if len(shares) > 1 and not all(shares):
        yield "beneficiaries", "Give each beneficiary a share of sales above 0%."
    total, left = sum(share or 0 for share in shares), rules.beneficiary_percent
    if shares and shares != [None] and total != left:
        yield "beneficiaries", f"Their shares add up to {total}%, but the prizes leave {left}%."
