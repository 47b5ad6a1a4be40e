"""drand's quicknet: when each round is due, and whether a signature is that round's."""

import hashlib
import math
from datetime import UTC, datetime
from functools import lru_cache

from py_arkworks_bls12381 import GT, G1Point, G2Point

CHAIN_HASH = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
PUBLIC_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
DST = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
GENESIS = 1692803367
PERIOD = 3
# A round must be due at least this many seconds after the seal that names it.
NOTICE = 60


def due_second(round_number: int) -> int:
    return GENESIS + (round_number - 1) * PERIOD


def due(round_number: int) -> datetime:
    return datetime.fromtimestamp(due_second(round_number), UTC)


def first_round_from(second: float) -> int:
    return max(math.ceil((second - GENESIS) / PERIOD) + 1, 1)


def is_signature(round_number: int, signature: str) -> bool:
    return _verifies(PUBLIC_KEY, round_number, signature)


@lru_cache(maxsize=1024)
def _verifies(key: str, round_number: int, signature: str) -> bool:
    try:
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
    except ValueError:
        return False
    # A second spelling of the same point would be a second seed.
    if bytes(point.to_compressed_bytes()).hex() != signature:
        return False
    message = G1Point.hash_to_curve(hashlib.sha256(round_number.to_bytes(8)).digest(), DST)
    public = G2Point.from_compressed_bytes(bytes.fromhex(key))
    return bool(GT.pairing(point, G2Point()) == GT.pairing(message, public))
