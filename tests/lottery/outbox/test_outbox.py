from datetime import timedelta

import pytest
from django.db import transaction

from lottery.outbox import delivery
from lottery.outbox import mail as outbox
from lottery.outbox.delivery import send_due_mail
from lottery.outbox.mail import erase_mail_to, is_stuck, send_later
from lottery.outbox.models import Mail
from tests.support.races import at_once
from tests.support.server import free_port

PAT = "pat@buyers.example"


@pytest.fixture
def queue(organisation):
    def queue(recipient=PAT, **details):
        usual = {"organisation": organisation, "subject": "Your tickets", "text": "Secret link"}
        return send_later(recipient=recipient, **usual | details)

    return queue


def test_mail_arrives_once_and_its_text_is_then_erased(queue, smtp):
    unsubscribe = "<https://legion.example/unsubscribe/" + "x" * 100 + "/>"
    queue(subject="Reçu ♠", text="Gagné !", headers={"List-Unsubscribe": unsubscribe})
    smtp.deliver()
    (mail,) = smtp.deliver()
    assert (mail["Subject"], mail.get_content().strip()) == ("Reçu ♠", "Gagné !")
    assert dict(mail.raw_items())["List-Unsubscribe"].strip() == unsubscribe
    assert Mail.objects.values_list("state", "text", "headers").get() == ("sent", "", {})


def test_several_mails_are_queued_in_one_statement(smtp, db, django_assert_num_queries):
    usual = {"organisation": None, "recipient": PAT, "subject": "Hello", "text": "Hello"}
    mails = [outbox.compose(**usual, dedupe_key=key) for key in "aba"]
    with django_assert_num_queries(1):
        outbox.queue([*mails, None])
    assert len(smtp.deliver()) == 2


def test_rolled_back_work_sends_nothing(queue, smtp):
    with transaction.atomic():
        queue()
        transaction.set_rollback(True)
    assert smtp.deliver() == []


def test_line_breaks_cannot_add_a_header(queue, smtp):
    queue(subject="Hello\r\nBcc: spy@x.example", headers={"X-Lottery": "a\nBcc: spy@x.example"})
    (mail,) = smtp.deliver()
    assert (mail.recipients, mail["Bcc"]) == ([PAT], None)


def test_dedupe_key_holds_within_an_organisation_even_after_erasure(queue, smtp, outsider, clock):
    queue(dedupe_key="week 1")
    queue(dedupe_key="week 1", organisation=outsider.membership.organisation)
    smtp.deliver()
    clock.advance(days=31)
    smtp.deliver()
    assert set(Mail.objects.values_list("recipient", flat=True)) == {""}
    queue(dedupe_key="week 1")
    assert len(smtp.deliver()) == 2


def test_nothing_is_kept_without_a_mail_server(queue):
    assert queue() is False
    send_due_mail()
    assert not Mail.objects.exists()
    assert not is_stuck()


def test_temporary_refusal_is_retried_ever_more_slowly(queue, smtp, clock):
    smtp.refusals[PAT] = "451 Greylisted"
    queue()
    tries = []
    for _minute in range(8):
        smtp.deliver()
        tries.append(Mail.objects.get().tries)
        clock.advance(minutes=1)
    assert tries == [1, 2, 2, 3, 3, 3, 3, 4]
    assert is_stuck()
    smtp.refusals.clear()
    clock.advance(minutes=8)
    assert len(smtp.deliver()) == 1
    assert not is_stuck()


def test_retries_end_in_a_failure(queue, smtp, clock):
    smtp.data_refusal = "452 Out of room"
    queue()
    for _try in range(delivery.MOST_TRIES):
        assert Mail.objects.get().state == "waiting"
        smtp.deliver()
        clock.advance(hours=4)
    assert Mail.objects.values_list("state", "error").get() == ("failed", "452 Out of room")


@pytest.mark.parametrize("bad", ["gone@buyers.example", "not an address <", ""])
def test_bad_address_fails_at_once_and_holds_up_nothing(queue, smtp, bad):
    smtp.refusals["gone@buyers.example"] = "550 No such mailbox"
    queue(bad)
    queue()
    assert [mail.recipients for mail in smtp.deliver()] == [[PAT]]
    assert Mail.objects.get(recipient=bad).state == "failed"


def test_server_that_is_down_loses_nothing(queue, smtp, settings, clock):
    settings.EMAIL_PORT = free_port()
    queue()
    assert smtp.deliver() == []
    settings.EMAIL_PORT = smtp.port
    clock.advance(minutes=1)
    assert len(smtp.deliver()) == 1


def test_mail_of_a_worker_that_died_comes_due_again(queue, smtp, clock):
    queue()
    delivery._lease_next()
    assert smtp.deliver() == []
    clock.advance(minutes=10)
    assert len(smtp.deliver()) == 1


def test_mail_is_stuck_when_no_worker_comes(queue, smtp, clock, outsider):
    queue()
    assert not is_stuck()
    clock.advance(minutes=16)
    assert is_stuck()
    assert not is_stuck(outsider.membership.organisation)


def test_workers_side_by_side_send_each_mail_once(transactional_db, queue, smtp):
    addresses = [f"buyer{number}@buyers.example" for number in range(30)]
    for address in addresses:
        queue(address)

    def work():
        while Mail.objects.filter(tries=0).exists():
            send_due_mail()

    at_once(work, work, work)
    assert sorted(mail["To"] for mail in smtp.received) == sorted(addresses)


def test_secret_that_has_expired_is_erased_unsent(queue, smtp, clock):
    queue(keep_for=timedelta(hours=1))
    clock.advance(hours=1)
    assert smtp.deliver() == []
    assert Mail.objects.get().text == ""


def test_erasing_an_address_touches_one_organisation(organisation, outsider, queue, smtp):
    queue()
    queue(organisation=outsider.membership.organisation)
    assert erase_mail_to(PAT.upper(), organisation=organisation) == 1
    assert PAT not in str(list(organisation.mail.values()))
    assert len(smtp.deliver()) == 1


def test_staff_see_a_failure_but_not_its_text_and_send_it_again(manager, outsider, queue, smtp):
    smtp.refusals[PAT] = "550 No such mailbox"
    queue()
    smtp.deliver()
    page, api = manager.pages.get("/o/branch-85/mail/"), manager.api.get("/api/v1/mail/")
    for shown in (page.text, api.text):
        assert "550 No such mailbox" in shown
        assert "Secret link" not in shown
    which = {"id": api.json()["undelivered"][0]["id"]}
    assert outsider.api.get("/api/v1/mail/").json()["count"] == 0
    assert outsider.api.post("/api/v1/mail/send-again/", which).status_code == 404
    assert outsider.api.post("/api/v1/mail/send-again/").json() == {"queued": 0}
    smtp.refusals.clear()
    manager.pages.post("/o/branch-85/mail/", {"mail": which["id"]})
    assert len(smtp.deliver()) == 1
    assert manager.api.post("/api/v1/mail/send-again/", which).json()["code"] == "mail_not_failed"


def test_managers_are_warned_while_mail_is_stuck(manager, queue, smtp, clock, settings):
    settings.WARN_ON_STAFF_PAGES = True
    queue()
    clock.advance(minutes=16)
    assert "Mail isn’t going out" in manager.pages.get("/o/branch-85/people/").text
    smtp.deliver()
    assert "Mail isn’t going out" not in manager.pages.get("/o/branch-85/people/").text
