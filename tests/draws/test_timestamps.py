import base64
import io
import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from draws.proof import stamps as checking
from draws.proof.stamp import FalseStamp, read_stamp
from draws.proof.stamps import read_roots
from draws.proof.verifier import verify as verify_files
from draws.timestamps import asking, sweep
from draws.timestamps.models import AuthorityFailure, Timestamp
from lottery.site.backups import archive
from office.workspace.exports import write_everything
from tests.support.books import audit_lottery, tamper
from tests.support.lotteries import ok, start_game
from tests.support.proofs import GENESIS, Chain, as_file, due

BEACON = {"ticket_method": "beacon", "card_method": "beacon"}
PAGE = "/installation/settings/timestamps/"


def stamps(game):
    return ok(game.manager.api.get(f"{game.url}timestamps.json"))["timestamps"]


def entry(event_hash, reply):
    return {"hash": event_hash, "reply": base64.b64encode(reply).decode()}


def causes():
    return dict(AuthorityFailure.objects.values_list("authority", "cause"))


def proof_page(game, client):
    return client.get(f"/l/{game.slug}/proof/").text


def sealed(game):
    game.sell(3)
    return game.step("close")["seal"]


@pytest.fixture
def verify(tmp_path):
    """Gives the command's exit code, and what it printed."""

    def run(game, listed, *trusted, more=()):
        (proof := tmp_path / "proof.json").write_text(json.dumps(game.proof()))
        (file := tmp_path / "timestamps.json").write_text(json.dumps({"timestamps": listed}))
        roots = [f"--trust={root}" for root in trusted]
        said = io.StringIO()
        try:
            call_command(
                "verify", proof, f"--timestamps={file}", *roots, *more, stdout=said, stderr=said
            )
        except SystemExit as stopped:
            return stopped.code, said.getvalue()
        return 0, said.getvalue()

    return run


def test_each_seal_and_pick_is_stamped_once_by_each_authority(game, add_authority, verify, client):
    game.play_week("7H")
    sweep.stamp_due()
    assert stamps(game) == []
    assert "timestamp" not in proof_page(game, client)
    proof, first, second = game.proof(), add_authority(), add_authority(key="rsa", chained=True)
    assert "Not stamped yet" in proof_page(game, client)
    for _sweep in range(3):
        sweep.stamp_due()
    week = game.state().latest
    listed = stamps(game)
    assert [each["hash"] for each in listed] == [week.seal] * 2 + [week.attempts[0].seal] * 2
    assert (len(first.asked), len(second.asked), game.proof()) == (2, 2, proof)
    reply = bytes(Timestamp.objects.get(authority=first.url, entry__hash=week.seal).reply)
    first.openssl(f"ts -verify -in /dev/stdin -CAfile root.pem -digest {week.seal}", reply)
    reply = bytes(Timestamp.objects.get(authority=second.url, entry__hash=week.seal).reply)
    second.openssl(f"ts -verify -in /dev/stdin -CAfile root.pem -digest {week.seal}", reply)
    assert entry(week.seal, reply) in listed
    assert client.get(f"{game.url}timestamps.json")["Access-Control-Allow-Origin"] == "*"

    code, said = verify(game, listed, first.root, second.root)
    assert (code, "Week 1's pick of envelope 1 was stamped at" in said) == (0, True)
    code, said = verify(game, listed, first.root)
    assert (code, "“Sample-tsa2-signer”, which isn't a trusted" in said) == (1, True)
    page = proof_page(game, client)
    assert (page.count(">Stamped<"), "no other seal was stamped" in page) == (4, True)

    write_everything(export := io.BytesIO(), game.lottery)
    assert json.loads(ZipFile(export).read("timestamps.json")) == {"timestamps": listed}
    archive.write_to(backup := io.BytesIO())
    assert "tables/draws_timestamp" in ZipFile(backup).namelist()
    assert audit_lottery(game.lottery) == []
    one, *_, last = Timestamp.objects.order_by("pk")
    Timestamp.objects.create(entry=one.entry, authority="planted", reply=first.stamp("ab" * 32))
    tamper(f"UPDATE draws_timestamp SET reply = 'x' WHERE id = {last.pk}")
    found = "\n".join(audit_lottery(game.lottery))
    assert found.count("isn’t a true timestamp") == 2
    assert f"draws_timestamp row {last.pk} was changed" in found
    assert proof_page(game, client).count(">Stamped<") == 3


def test_a_wrong_replayed_or_refused_reply_is_never_kept(game, add_authority, clock):
    seal, authority = sealed(game), add_authority()

    def resigned(query):
        reply = authority.reply_to(query)
        return reply[:-1] + bytes([reply[-1] ^ 1])

    def backdated(query):
        return re.sub(rb"\x18\x0f20", b"\x18\x0f19", authority.reply_to(query))

    for cause, instead in [
        ("other_hash", lambda query: authority.stamp("ab" * 32)),
        ("replayed", lambda query: authority.stamp(seal)),
        ("unsigned", resigned),
        ("unsigned", backdated),
        ("refused", lambda query: authority.stamp("ab" * 64, "sha512")),
        ("unreadable", lambda query: b"<h1>Sign in to the hall's Wi-Fi</h1>"),
        ("unreadable", lambda query: bytes(2**20)),
        ("http", lambda query: 503),
        ("http", lambda query: 302),
    ]:
        authority.instead, authority.asked = instead, []
        clock.advance(minutes=6)
        for _sweep in range(2):
            sweep.stamp_due()
        assert (causes(), stamps(game), len(authority.asked)) == ({authority.url: cause}, [], 1)
    authority.instead = None
    clock.advance(minutes=6)
    sweep.stamp_due()
    assert (causes(), len(stamps(game))) == ({}, 1)


def test_a_hung_or_dead_authority_holds_up_neither_the_draw_nor_the_others(
    game, add_authority, monkeypatch
):
    hung, dead, honest = add_authority(), add_authority(), add_authority()
    hung.instead = lambda query: hung.closing.wait() and 500
    dead.stop()
    sealed(game)
    assert hung.asked == []
    note = sweep.note

    def meanwhile(answer):
        note(answer)
        if answer.authority == honest.url:
            assert game.turn("7H")["state"] == "settled"
            hung.closing.set()

    monkeypatch.setattr(sweep, "note", meanwhile)
    sweep.stamp_due()
    assert [stamp.authority for stamp in Timestamp.objects.all()] == [honest.url]
    assert causes()[dead.url] == "unreachable"

    hung.closing.clear()
    monkeypatch.setattr(asking, "TIMEOUT_SECONDS", 0.05)
    assert [answer.cause for answer in asking.ask_all({hung.url: [b"a", b"b"]})] == ["slow"]


def test_a_beacons_seal_is_said_to_be_stamped_before_its_round_or_too_late(
    manager, add_authority, at_round, clock, verify, client
):
    authority = add_authority()
    at_round(123, -60)
    sealed(offline := start_game(manager, "offline", preset="atlantic", rules=BEACON))
    sealed(drum := start_game(manager, "drum"))
    # The authority's clock is the real one, which is after round 123 and before this.
    clock.set(datetime(2090, 5, 3, tzinfo=UTC))
    sealed(online := start_game(manager, "online", preset="atlantic", rules=BEACON))
    code, said = verify(online, [], authority.root)
    assert (code, "seal has no timestamp. Nothing outside shows" in said) == (0, True)
    for _sweep in range(2):
        sweep.stamp_due()
    assert bytes.fromhex(online.state().latest.seal) in authority.asked[0]
    for game, verdict, shown in [
        (online, "before_round", "before its random value existed.</p>"),
        (offline, "after_round", "too late to show"),
        (drum, "late", "only that the seal existed by then"),
    ]:
        code, said = verify(game, stamps(game), authority.root, more=["--json"])
        assert (code, [each["verdict"] for each in json.loads(said)["timestamps"]]) == (
            0,
            [verdict],
        )
        page = proof_page(game, client)
        assert (shown in page, "Stamped late" in page) == (True, game is not online)
        assert ("do NOT show" in verify(game, stamps(game), authority.root)[1]) == (game is offline)


def test_a_withdrawal_counts_as_in_time_only_if_a_later_stamp_is(add_authority, monkeypatch):
    """An organiser could see the result, and then date the seal's withdrawal earlier."""
    authority = add_authority()
    chain = Chain(ticket_method="beacon").seal(round=123)
    first = chain.head
    second = chain.this_week("unsealed").seal(round=1000).head
    listed = json.dumps({"timestamps": [entry(h, authority.stamp(h)) for h in (first, second)]})

    def unshown(second_at):
        def dated(answer, seal):
            at = datetime.fromtimestamp(GENESIS if seal == first else second_at, UTC)
            return replace(read_stamp(answer, seal), at=at)

        monkeypatch.setattr(checking, "read_stamp", dated)
        roots = [authority.root.read_bytes()]
        report = verify_files(as_file(chain.events), timestamps=listed.encode(), trust=roots)
        assert [stamp.verdict for stamp in report.timestamps] == ["before_round"] * 2
        return report.unshown

    assert unshown(due(123) - 2) == []
    [said] = unshown(due(123))
    assert "the seal in event 2 was withdrawn before round 123" in said


def test_a_late_second_authority_casts_no_doubt_on_a_prompt_first(
    game, add_authority, clock, client, monkeypatch
):
    clock.set(datetime.now(UTC))
    sealed(game)
    add_authority(), add_authority()
    sweep.stamp_due()

    def dated(answer, seal):
        stamp = read_stamp(answer, seal)
        return replace(stamp, at=stamp.at + timedelta(days="tsa2" in stamp.signer))

    monkeypatch.setattr("public_site.proof.stamps.read_stamp", dated)
    page = proof_page(game, client)
    assert (page.count(">Stamped<"), "Stamped late" in page) == (1, False)


def test_verify_fails_a_false_stamp_and_names_an_unreadable_file(game, add_authority, verify):
    seal, authority = sealed(game), add_authority()
    true, stranger = authority.stamp(seal), "ab" * 32
    for listed, words in [
        (entry(seal, authority.stamp(stranger)), "a timestamp of something else"),
        (entry(stranger, authority.stamp(stranger)), "isn't in this chain"),
        (entry(seal, true[:-1] + bytes([true[-1] ^ 1])), "signature is wrong"),
        (entry(seal, true[:-1]), "can't be read"),
        *[(odd, "in base64") for odd in (7, [], {"hash": [], "reply": ""}, {"hash": seal})],
    ]:
        code, said = verify(game, [entry(seal, true), listed], authority.root)
        assert (code, words in said, "timestamps do NOT hold" in said) == (1, True, True), said
    assert verify(game, {}, authority.root)[0] == 2
    assert verify(game, [], authority.folder / "tsa.cnf")[0] == 2
    assert verify(game, [], authority.folder / "absent.pem")[0] == 2
    with pytest.raises(CommandError, match="--trust"):
        verify(game, [])

    roots, real = read_roots(authority.root.read_bytes()), read_stamp(true, seal)
    for at in range(len(true)):
        with suppress(FalseStamp):
            stamp = read_stamp(true[:at] + bytes([true[at] ^ 1]) + true[at + 1 :], seal)
            assert stamp.at == real.at
            assert stamp.signer == real.signer or not stamp.is_trusted(roots)

    authority.expire("root")
    code, said = verify(game, [entry(seal, true)], authority.root)
    assert (code, "isn't a trusted authority" in said) == (1, True)
    authority.expire("signer")
    code, said = verify(game, [entry(seal, authority.stamp(seal))], authority.root)
    assert (code, "certificate wasn't valid" in said) == (1, True)
    sweep.stamp_due()
    assert (causes(), stamps(game)) == ({authority.url: "expired"}, [])


def test_a_practice_night_is_not_stamped(game, add_authority):
    authority = add_authority()
    practice = start_game(game.manager, "rehearsal")
    sealed(practice)
    type(game.lottery).objects.filter(slug="rehearsal").update(practice_of=game.lottery)
    sweep.stamp_due()
    assert authority.asked == []


def test_the_operator_names_authorities_and_a_new_one_is_tried_first(
    operator, seller, game, add_authority
):
    good, broken = add_authority(listed=False), add_authority(listed=False)
    broken.instead = lambda query: 404
    assert PAGE in operator.pages.get("/installation/settings/").text
    assert seller.pages.post(PAGE, {"authorities": good.url}).status_code == 403
    for wrong in ("tsa.example", "file:///etc/hosts", "https://me:secret@tsa.example/"):
        assert "Give up to five" in operator.pages.post(PAGE, {"authorities": wrong}).text
    typed = {"authorities": f"{good.url}\r\n{broken.url} {good.url}"}
    doubted = operator.pages.post(PAGE, typed).text
    assert ("an error or a redirect" in doubted, settings.TIMESTAMP_AUTHORITIES) == (True, [])
    operator.pages.post(PAGE, typed | {"sure": re.search('name="sure" value="(.*?)"', doubted)[1]})
    assert [good.url, broken.url] == settings.TIMESTAMP_AUTHORITIES
    sealed(game)
    tested = operator.pages.post(PAGE, {"test": ""}, follow=True).text
    assert f"{good.url} gave a timestamp" in tested
    assert "1 seal or pick is waiting" in tested and "an error or a redirect" in tested
    operator.pages.post(PAGE, {"authorities": ""})
    assert settings.TIMESTAMP_AUTHORITIES == []
