"""Mail that a sweep sends about logged actions."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from draws.schedule.changes import cancel_lottery
from lottery import clock
from lottery.accounts.actor import SYSTEM
from lottery.activity.models import Untold
from lottery.outbox.models import Mail
from lottery.sweeps import alone_at
from lottery.weeks.lock import held
from lottery.wording.actions import WORDINGS
from office.recovery.services import hold_after_restore
from public_site.mail import news
from public_site.mail.news import MAILINGS, send_news
from tests.support.lotteries import start_game
from tests.support.server import wait_for, worker_and_beat

DRAWN, CALLED_OFF = "your ticket was drawn", "the draw was called off"


@pytest.fixture(autouse=True)
def _mail_is_on(settings):
    settings.MAIL_CONFIGURED = True


def told(subject):
    return sorted(
        Mail.objects.filter(subject__endswith=subject).values_list("recipient", flat=True)
    )


def draw_for(game, address="pat@example.org"):
    game.sell(contact=address)
    game.step("close")
    game.draw()


def sell_to(game, buyers):
    addresses = [f"buyer{n}@example.org" for n in range(buyers)]
    for address in addresses:
        game.sell(contact=address)
    return addresses


def cancel(lottery):
    cancel_lottery(lottery=lottery, jackpot_to="reserve", reason="Flood", by=SYSTEM)


@contextmanager
def elsewhere(holding):
    """Another connection stays inside the context `holding()` meanwhile."""
    inside, done = threading.Event(), threading.Event()

    def stay():
        try:
            with holding():
                inside.set()
                done.wait(60)
        finally:
            inside.set()
            connection.close()

    with ThreadPoolExecutor() as pool:
        other = pool.submit(stay)
        inside.wait(60)
        try:
            yield
        finally:
            done.set()
        other.result()


def test_every_mailing_follows_actions_that_exist():
    assert {action for each in MAILINGS.values() for action in each.actions} <= WORDINGS.keys()


def test_the_sweep_writes_the_mail_and_only_once(game):
    draw_for(game)
    assert told(DRAWN) == []
    assert (send_news(), send_news()) == (True, False)
    assert told(DRAWN) == ["pat@example.org"]
    assert not Untold.objects.exists()


def test_an_idle_sweep_is_one_query(game, django_assert_num_queries):
    send_news()
    with django_assert_num_queries(1):
        send_news()


def test_a_late_sweep_tells_only_how_things_stand(game, no_suspense):
    game.sell(contact="pat@example.org")
    game.play_week("7H", tickets=9)
    send_news()
    assert (told(DRAWN), told("you have won $10.00")) == ([], ["pat@example.org"])


def test_a_long_list_goes_in_batches_and_delays_no_winner(game, manager, monkeypatch):
    monkeypatch.setattr(news, "BATCH", 2)
    buyers = sell_to(game, 4)
    cancel(game.lottery)
    draw_for(start_game(manager, "other"))
    assert told(CALLED_OFF) == []
    send_news()
    assert (told(CALLED_OFF), told(DRAWN)) == (buyers[:2], ["pat@example.org"])
    assert [send_news() for _ in range(3)] == [True, True, False]
    assert told(CALLED_OFF) == buyers
    assert Mail.objects.filter(is_bulk=True).count() == len(buyers)


def test_a_fault_holds_up_no_other_and_is_tried_again(game, manager, monkeypatch, clock, caplog):
    buyers, real = sell_to(game, 2), news.buyers.send_refund_notice

    def fail_on_the_second(sale):
        assert sale.first == 1
        real(sale)

    cancel(game.lottery)
    draw_for(start_game(manager, "other"))
    monkeypatch.setattr(news.buyers, "send_refund_notice", fail_on_the_second)
    assert (send_news(), send_news()) == (True, False)
    assert (told(CALLED_OFF), told(DRAWN)) == ([], ["pat@example.org"])
    monkeypatch.setattr(news.buyers, "send_refund_notice", real)
    clock.advance(minutes=2)
    send_news()
    assert told(CALLED_OFF) == buyers


def test_what_happened_before_there_was_a_mail_server_is_never_mailed(game, settings):
    settings.MAIL_CONFIGURED = False
    draw_for(game)
    send_news()
    settings.MAIL_CONFIGURED = True
    send_news()
    assert told(DRAWN) == []


def test_a_restore_mails_nothing_again(game):
    draw_for(game)
    hold_after_restore(backed_up_at=clock.now())
    send_news()
    assert told(DRAWN) == []


def test_an_action_that_commits_after_a_later_one_is_not_missed(transactional_db, game, manager):
    buyers, lottery, other = sell_to(game, 1), game.lottery, start_game(manager, "other")

    @contextmanager
    def cancelling():
        with transaction.atomic():
            cancel(lottery)
            yield

    with elsewhere(cancelling):
        draw_for(other)
        send_news()
        assert (told(CALLED_OFF), told(DRAWN)) == ([], ["pat@example.org"])
    send_news()
    assert told(CALLED_OFF) == buyers


def test_the_sweep_needs_no_lock_but_leaves_another_workers_lottery(transactional_db, game):
    draw_for(game)
    lottery = game.lottery
    with elsewhere(lambda: alone_at(f"news {lottery.pk}")):
        send_news()
    assert told(DRAWN) == []
    with elsewhere(lambda: held(lottery)):
        send_news()
        assert told(DRAWN) == ["pat@example.org"]


def test_sweeps_that_race_tell_each_buyer_once(transactional_db, game, monkeypatch):
    monkeypatch.setattr(news, "BATCH", 1)
    buyers = sell_to(game, 8)
    cancel(game.lottery)

    def sweep(_):
        try:
            while send_news():
                pass
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(sweep, range(3)))
    assert told(CALLED_OFF) == buyers


@pytest.mark.slow
def test_a_real_worker_tells_the_winner(transactional_db, game, smtp, tmp_path):
    draw_for(game)
    server = {"HOST": "127.0.0.1", "PORT": str(smtp.port), "SECURITY": "none"}
    with worker_and_beat(tmp_path, **{f"CHASE_MAIL_{k}": v for k, v in server.items()}):
        wait_for(lambda: any(DRAWN in mail["Subject"] for mail in smtp.received), 120)
