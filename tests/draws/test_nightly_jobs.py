from draws.night.models import Claim
from office.audit.models import AuditResult
from tests.support.lotteries import ok
from tests.support.server import wait_for, worker_and_beat


def test_a_real_worker_audits_reminds_and_erases(transactional_db, game, smtp, clock, tmp_path):
    game.play_week("7H", name="Sample Winner")
    ok(game.post(f"prizes/{game.get('prizes')[0]['id']}/pay", {"paid_by": "cash"}))
    ok(game.post("licence", {"expires_on": str(game.lottery.today())}))
    clock.advance(days=8 * 366)
    mail_server = {"HOST": "127.0.0.1", "PORT": str(smtp.port), "SECURITY": "none"}
    with worker_and_beat(tmp_path, **{f"CHASE_MAIL_{k}": v for k, v in mail_server.items()}):
        wait_for(lambda: any("licence expired" in mail["Subject"] for mail in smtp.received), 120)
        wait_for(lambda: Claim.objects.get().name == "")
        assert wait_for(AuditResult.objects.first).findings == []
