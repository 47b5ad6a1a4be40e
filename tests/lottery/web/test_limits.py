from contextlib import suppress

import pytest

from lottery.errors import TooMany
from lottery.web.limits import forget_old_tallies, visitor
from lottery.web.models import Tally
from tests.lottery.web.sample_routes import TWICE
from tests.support.races import at_once

pytestmark = pytest.mark.urls("tests.lottery.web.sample_routes")


def test_refused_posts_count_until_the_minute_is_up(anyone, clock):
    answers = [anyone.post("/api/open/", {"refuse": True}) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [409, 409, 429]
    assert 0 < int(answers[2]["Retry-After"]) <= 60
    assert anyone.post("/api/open/", REMOTE_ADDR="192.0.2.7").status_code == 201
    clock.advance(minutes=1)
    assert anyone.post("/api/open/").status_code == 201
    forget_old_tallies()
    assert Tally.objects.count() == 1


def test_page_counts_posts_and_costs_readers_no_query(db, client, django_assert_num_queries):
    answers = [client.post("/limited/", {"wrong": ""}).status_code for _ in range(3)]
    assert answers == [200, 200, 429]
    with django_assert_num_queries(0):
        assert client.get("/limited/").status_code == 200


@pytest.mark.parametrize("route", ["/api/write/", "/api/open/"])
def test_writes_with_a_members_token_are_never_counted(seller, route):
    assert {seller.api.post(route).status_code for _ in range(20)} == {201}
    assert not Tally.objects.exists()


def test_burst_of_guesses_on_many_connections_gets_no_extra_tries(transactional_db):
    tries = []

    def guess():
        with suppress(TooMany, LookupError), TWICE.guessing("one subject"):
            tries.append("wrong")
            raise LookupError

    at_once(*[guess] * 8)
    assert len(tries) == 2


def test_clock_put_back_does_not_lengthen_a_wait(clock):
    TWICE.spend()
    TWICE.spend()
    clock.advance(days=-1)
    with pytest.raises(TooMany) as refused:
        TWICE.spend()
    assert refused.value.retry_after <= 60


@pytest.mark.parametrize(
    ("address", "counted_as"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8::1:2:3:4", "2001:db8::/64"),
    ],
)
def test_visitor_is_an_address_or_an_ipv6_network(rf, address, counted_as):
    assert visitor(rf.get("/", REMOTE_ADDR=address)) == counted_as
