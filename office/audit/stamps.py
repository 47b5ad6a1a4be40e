"""Each outside timestamp against its event. Whom to trust is for `verify --trust` to say."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from draws.proof.stamp import FalseStamp, read_stamp
from draws.timestamps.models import Timestamp
from office.audit.evidence import Evidence, row


def check_timestamps(evidence: Evidence) -> Iterator[str]:
    stamps = Timestamp.objects.filter(entry__lottery=evidence.lottery).order_by("pk")
    for pk, n, event_hash, reply in stamps.values_list("pk", "entry__n", "entry__hash", "reply"):
        try:
            read_stamp(bytes(reply), event_hash)
        except FalseStamp:
            where = {"row": row(Timestamp, pk), "event": n}
            yield _("%(row)s isn’t a true timestamp of event %(event)d.") % where
