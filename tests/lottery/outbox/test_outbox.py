from datetime import timedelta

import pytest
from django.db import transaction

from lottery.outbox import delivery
from lottery.outbox import mail as outbox
from lottery.outbox.delivery import send_due_mail
from lottery.outbox.mail import erase_mail_to, is_stuck, send_later
from lottery.outbox.models import Mail
from lottery.outbox.replies import About, about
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
    assert dict(mail.raw_items())["List-Unsubscribe"] == unsubscribe
    assert f"List-Unsubscribe: {unsubscribe}\r\n".encode() in mail.as_sent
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


RESULTS = {"is_bulk": True, "headers": {"List-Unsubscribe": "<https://legion.example/u/>"}}


def queue_many(organisation, subject, count, **kind):
    usual = {"organisation": organisation, "recipient": PAT, "subject": subject, "text": "Hello"}
    outbox.queue(outbox.compose(**usual, **kind) for _each in range(count))


def test_daily_limit_pauses_warns_and_loses_nothing(manager, organisation, smtp, clock, settings):
    settings.WARN_ON_STAFF_PAGES = True
    smtp.data_refusal = "550 5.4.5 Daily user sending limit exceeded"
    queue_many(organisation, "Results", 3, **RESULTS)
    queue_many(organisation, "Winner", 1)
    smtp.deliver()
    page = manager.pages.get("/o/branch-85/mail/").text
    assert "is refusing mail from here" in page and page.count("550 5.4.5") == 1
    assert manager.api.get("/api/v1/mail/").json()["paused"]
    for _try in range(delivery.MOST_TRIES + 1):
        clock.advance(hours=2)
        send_due_mail()
    smtp.data_refusal = None
    assert smtp.deliver() == []
    clock.advance(minutes=5)
    assert [mail["Subject"] for mail in smtp.deliver()] == ["Winner", *["Results"] * 3]
    assert "is refusing mail from here" not in manager.pages.get("/o/branch-85/mail/").text


def test_one_recipients_limit_does_not_hold_the_rest_for_ever(organisation, queue, smtp, clock):
    smtp.refusals["odd@buyers.example"] = "550 This address has reached its limit"
    queue("odd@buyers.example")
    queue_many(organisation, "Results", 1, **RESULTS)
    for _try in range(2):
        assert smtp.deliver() == []
        clock.advance(minutes=5)
    assert [mail.recipients for mail in smtp.deliver()] == [[PAT]]
    assert Mail.objects.get(recipient="odd@buyers.example").state == "waiting"


def test_one_mail_that_looks_like_a_closed_relay_holds_the_rest_once(queue, smtp, clock):
    smtp.refusals["odd@buyers.example"] = "554 5.7.1 Relay access denied"
    queue("odd@buyers.example")
    queue()
    assert smtp.deliver() == smtp.deliver() == []
    clock.advance(minutes=5)
    assert [mail.recipients for mail in smtp.deliver()] == [[PAT]]
    smtp.refusals.clear()
    clock.advance(minutes=5)
    assert len(smtp.deliver()) == 2


@pytest.mark.parametrize(
    ("reply", "to_the_address", "cause"),
    [
        ("550 5.4.5 Daily user sending limit exceeded", True, About.A_LIMIT),
        ("554 5.2.0 SubmissionQuotaExceededException", False, About.A_LIMIT),
        ("451 Too many messages, slow down", True, About.A_LIMIT),
        ("530 Authentication required", True, About.THE_SENDER),
        ("553 5.1.8 Domain does not exist", True, About.THE_SENDER),
        ("554 Message rejected: address is not verified", False, About.THE_SENDER),
        ("552 5.2.2 Over quota", True, About.THIS_MAIL),
        ("552 Message size exceeds limit", False, About.THIS_MAIL),
        ("550 5.1.1 User unknown in relay recipient table", True, About.THIS_MAIL),
        ("550 <sender@unlimited.example> is unknown", True, About.THIS_MAIL),
    ],
)
def test_a_refusal_is_put_down_to_its_cause(reply, to_the_address, cause):
    assert about(reply, to_the_address=to_the_address) == cause


def test_results_leave_part_of_the_day_to_winners(manager, organisation, smtp, clock, settings):
    settings.MAIL_DAILY_LIMIT = 10
    queue_many(organisation, "Results", 12, **RESULTS)
    assert len(smtp.deliver()) == 8
    clock.advance(hours=23)
    queue_many(organisation, "Postponed", 3, is_bulk=True)
    queue_many(organisation, "Winner", 1)
    assert [mail["Subject"] for mail in smtp.deliver()[8:]] == ["Winner", "Postponed"]
    assert not is_stuck()
    assert "will go later: 6" in manager.pages.get("/o/branch-85/mail/").text
    clock.advance(hours=1)
    assert len(smtp.deliver()) == 16


def test_sample_data_sends_no_mail(organisation, queue, smtp):
    queue(subject="Queued by an earlier release")
    queue("manager@demo.example", organisation=None)
    organisation.is_demo = True
    organisation.save()
    assert queue() is False
    assert Mail.objects.count() == 2
    assert smtp.deliver() == []
    assert not outbox.undelivered(organisation)
