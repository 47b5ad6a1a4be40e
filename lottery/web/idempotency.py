"""A retry does nothing twice."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.core.files import File
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from lottery import clock, prepared
from lottery.errors import Conflict, KeyReused
from lottery.web.models import IdempotencyKey

KEPT_FOR = timedelta(days=35)

_CLAIM = """
INSERT INTO lottery_idempotencykey (digest, fingerprint, answer)
SELECT key, value, '' FROM json_each_text(%s::json) ON CONFLICT DO NOTHING RETURNING digest
"""
_REMEMBER = """
UPDATE lottery_idempotencykey SET answer = %(answers)s::jsonb ->> digest
WHERE digest = ANY(string_to_array(%(digests)s, ' '))
"""


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_spell).encode()).hexdigest()


def _spell(value: object) -> str:
    """An upload stands for its contents."""
    if not isinstance(value, File):
        return str(value)
    contents = hashlib.sha256(b"".join(value.chunks())).hexdigest()
    value.seek(0)
    return contents


class Key:
    def __init__(self, *, sender: object, key: str, request: object, secret: bool = False) -> None:
        self.digest = _digest(sender, key)
        # With the key mixed in, nobody can test guesses at a name or password against it.
        self.fingerprint = _digest(key, request)
        self.cipher = None
        if secret:
            material = salted_hmac("answer", _digest(request, key, sender), algorithm="sha256")
            self.cipher = Fernet(base64.urlsafe_b64encode(material.digest()))

    def stored(self, answer: object) -> str:
        text = json.dumps(answer, cls=DjangoJSONEncoder)
        return self.cipher.encrypt(text.encode()).decode() if self.cipher else text

    def earlier_answer(self) -> Any:
        earlier = IdempotencyKey.objects.get(digest=self.digest)
        if earlier.fingerprint != self.fingerprint:
            raise KeyReused(
                "key_reused",
                _("This Idempotency-Key was used for a different request. Send a new key."),
            )
        try:
            return json.loads(
                self.cipher.decrypt(earlier.answer) if self.cipher else earlier.answer
            )
        except InvalidToken:
            detail = _("This was done already, but the server's secret key has changed since.")
            raise Conflict("answer_lost", detail) from None


def claim(keys: Sequence[Key]) -> set[Key]:
    """Those not used before. They are taken in order, so that two batches can't deadlock."""
    if not keys:
        return set()
    fingerprints = json.dumps({key.digest: key.fingerprint for key in keys}, sort_keys=True)
    new = {digest for (digest,) in prepared.run(_CLAIM, [fingerprints])}
    return {key for key in keys if key.digest in new}


def settle(claimed: set[Key], answers: Mapping[Key, object]) -> None:
    """In the transaction that claimed them. A key with no answer is free again."""
    if refused := [key.digest for key in claimed if key not in answers]:
        IdempotencyKey.objects.filter(digest__in=refused).delete()
    if stored := {key.digest: key.stored(answer) for key, answer in answers.items()}:
        prepared.run(_REMEMBER, {"answers": json.dumps(stored), "digests": " ".join(stored)})


def forget_old_keys() -> None:
    IdempotencyKey.objects.filter(created_at__lt=clock.now() - KEPT_FOR).delete()
