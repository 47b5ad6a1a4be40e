"""A retry does nothing twice."""

import base64
import hashlib
import json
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
    """Claim it and remember its answer in the same transaction as the write itself."""

    def __init__(self, *, sender: object, key: str, request: object, secret: bool = False) -> None:
        self.digest = _digest(sender, key)
        # With the key mixed in, nobody can test guesses at a name or password against it.
        self.fingerprint = _digest(key, request)
        self.cipher = None
        if secret:
            material = salted_hmac("answer", _digest(request, key, sender), algorithm="sha256")
            self.cipher = Fernet(base64.urlsafe_b64encode(material.digest()))

    def claim(self) -> Any:
        """The earlier answer, or None if this is the first use. Waits for a use in progress."""
        if prepared.run(
            "INSERT INTO lottery_idempotencykey (digest, fingerprint, answer)"
            " VALUES (%s, %s, '') ON CONFLICT DO NOTHING RETURNING true",
            [self.digest, self.fingerprint],
        ):
            return None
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

    def remember(self, answer: object) -> None:
        text = json.dumps(answer, cls=DjangoJSONEncoder)
        if self.cipher:
            text = self.cipher.encrypt(text.encode()).decode()
        prepared.run(
            "UPDATE lottery_idempotencykey SET answer = %s WHERE digest = %s", [text, self.digest]
        )


def forget_old_keys() -> None:
    IdempotencyKey.objects.filter(created_at__lt=clock.now() - KEPT_FOR).delete()
