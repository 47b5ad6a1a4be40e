"""A retry does nothing twice."""

import hashlib
import json
from datetime import timedelta
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.utils.translation import gettext as _

from lottery import clock
from lottery.errors import KeyReused
from lottery.web.models import IdempotencyKey

KEPT_FOR = timedelta(days=35)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


class Key:
    """Claim it and remember its answer in the same transaction as the write itself."""

    def __init__(self, *, sender: object, key: str, request: object) -> None:
        self.digest = _digest(sender, key)
        self.fingerprint = _digest(request)

    def claim(self) -> Any:
        """The earlier answer, or None if this is the first use. Waits for a use in progress."""
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO lottery_idempotencykey (digest, fingerprint, answer)"
                " VALUES (%s, %s, '') ON CONFLICT DO NOTHING",
                [self.digest, self.fingerprint],
            )
            if cursor.rowcount:
                return None
        earlier = IdempotencyKey.objects.get(digest=self.digest)
        if earlier.fingerprint != self.fingerprint:
            raise KeyReused(
                "key_reused",
                _("This Idempotency-Key was used for a different request. Send a new key."),
            )
        return json.loads(earlier.answer)

    def remember(self, answer: object) -> None:
        with connection.cursor() as cursor:
            cursor.execute(
                "UPDATE lottery_idempotencykey SET answer = %s WHERE digest = %s",
                [json.dumps(answer, cls=DjangoJSONEncoder), self.digest],
            )


def forget_old_keys() -> None:
    IdempotencyKey.objects.filter(created_at__lt=clock.now() - KEPT_FOR).delete()
