"""Secrets that the app must read back, kept in the database under the server's secret key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def _cipher(purpose: str) -> Fernet:
    material = salted_hmac(purpose, "secrets", algorithm="sha256")
    return Fernet(base64.urlsafe_b64encode(material.digest()))


def encrypted(purpose: str, secret: str) -> str:
    return secret and _cipher(purpose).encrypt(secret.encode()).decode()


def decrypted(purpose: str, stored: str) -> str:
    """Nothing, if the server's secret key has changed."""
    try:
        return _cipher(purpose).decrypt(stored).decode()
    except InvalidToken:
        return ""
