"""A venue's games, from setting up to the last report."""

from datetime import UTC, datetime
from random import Random

from tests.simulator import checks
from tests.simulator.deck import Deck, When
from tests.simulator.game import SELLERS, Game, Venue, dollars, expect
from tests.simulator.house import MOST_TICKETS, House
from tests.simulator.moves import books, cards, cash, nights, orders, rolls, statements, till
from tests.simulator.world import PRICES, Week
from tests.support.lotteries import ok, start_game
from tests.support.people import hire

START = datetime(2030, 5, 6, 16, tzinfo=UTC)
SCHEDULE = {"repeat": "weekly", "first_day": "2030-05-10", "time": "20:00", "close_minutes": 10}


class Story:
    def __init__(self, seed, organisation, clock, stripe, *, every_rule=False):
        clock.set(START)
        roles = {name: "seller" if name == "walker" else name for name in SELLERS}
        staff = {name: hire(organisation, role, f"Sample {name}") for name, role in roles.items()}
        # Made now, so that every backup holds them.
        assert all(person.token for person in staff.values())
        ok(staff["manager"].api.post("/api/v1/card-payments/", {"secret_key": stripe.key}))
        self.seed, self.dice = seed, Random(seed)
        self.house = House.choose(self.dice, every_rule=every_rule)
        self.venue = Venue(self.dice, staff, clock, stripe)
        self.decks = {when: Deck(self.dice, when) for when in When}
        self.decks[When.SELLING] = Deck(self.dice, When.SELLING, When.ANY_TIME)

    def tell(self, *, weeks, moves):
        """`weeks` has each game's length, and each week has about that many `moves`."""
        try:
            game, earlier = self._first_game(), None
            for length in weeks:
                game = self._next_game(earlier) if earlier else game
                self._play(game, length, moves)
                earlier = game
            self._finish(game)
        except Exception as failure:
            failure.add_note("\n".join(["The story so far:", *self.venue.story]))
            failure.add_note(f"Tell it again with SEEDS={self.seed}")
            raise

    def _first_game(self):
        game = Game(self.venue, "game-0", self.house)
        prices = [{"tickets": size, "price": dollars(price)} for size, price in PRICES.items()]
        rules = game.house.as_rules() | {"pre_chosen": False}
        start_game(self.venue.staff["manager"], game.slug, "ontario", prices, rules)
        game.post("settings", schedule=SCHEDULE)
        game.post("bank/account")
        return game

    def _next_game(self, last):
        self._mend_all(last)
        carried = checks.position(last)["reserve"]
        game = Game(
            self.venue, f"game-{next(self.venue.serial)}", last.house.for_next_game(carried)
        )
        last.post("next-game", slug=game.slug)
        last.world.carried += carried
        last.world.bank -= carried
        game.world.bank += carried
        self._move(last, When.NEXT_GAME)
        self._finish(last)
        return game

    def _play(self, game, length, moves):
        game.tell(f"{game.slug}: {game.house}")
        orders.take_orders(game)
        cards.take_cards(game)
        rolls.register_rolls(game)
        misses = self.dice.sample([f"{n}{suit}" for n in range(2, 11) for suit in "HDC"], length)
        for number, card in enumerate([*misses[1:], "AS"], 1):
            game.tell(f"Week {number}")
            # One more, to be misread for another.
            till.sell(game, least=MOST_TICKETS + 1)
            for _ in range(moves):
                self._move(game, When.SELLING)
            self._move(game, When.LAST_CALL)
            nights.close_and_seal(game)
            self._move(game, When.SEALED)
            checks.check_seal(game, game.world.week)
            checks.check_advertised(game)
            self.decks[When.DRAW].play(game, card)
            if not game.world.is_won:
                game.world.weeks.append(Week(number + 1))
                statements.post_to_the_bank(game)
                self.venue.clock.advance(days=1)
            if not game.slips:
                statements.reconcile(game)
            checks.check_books(game)
        for _ in range(moves // 3):
            self._move(game, When.ANY_TIME)
        self._move(game, When.WON)

    def _move(self, game, when):
        self.decks[when].play(game)
        if when != When.LAST_CALL:
            for slip in list(game.slips):
                if self.dice.random() < 0.4:
                    game.mend_one(slip)
        checks.check_books(game)

    def _mend_all(self, game):
        game.mend()
        expect("Slips that couldn't be mended", game.slips, [])
        checks.check_books(game)

    def _finish(self, game):
        self._mend_all(game)
        for name in list(game.world.tins):
            cash.count_tin(game, name)
        self._mend_all(game)
        self.venue.clock.advance(days=1)
        statements.reconcile(game)
        books.file_last_report(game)
        checks.check_everything(game)
