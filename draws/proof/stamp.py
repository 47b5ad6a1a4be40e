"""One RFC 3161 reply: what it says, and whether it is true. It needs no database or network."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from asn1crypto import cms, tsp
from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID
from rfc3161_client import (
    PKIStatus,
    TimeStampResponse,
    VerificationError,
    VerifierBuilder,
    decode_timestamp_response,
)

# A real one is 1 to 8 KB.
LONGEST_REPLY = 2**15
_SHA256 = x509.ObjectIdentifier("2.16.840.1.101.3.4.2.1")
_HASHES = {"sha256": hashes.SHA256(), "sha384": hashes.SHA384(), "sha512": hashes.SHA512()}
# What the three libraries raise when a reply is malformed.
_MALFORMED = (
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, UnsupportedAlgorithm),
    *(x509.InvalidVersion, x509.ExtensionNotFound, x509.DuplicateExtension),
)


class FalseStamp(Exception):
    """`code` is one of `REASONS`."""

    def __init__(self, code: str) -> None:
        super().__init__(REASONS[code])
        self.code = code


REASONS = {
    "unreadable": "it can't be read as an RFC 3161 reply with a timestamping certificate",
    "refused": "the authority refused to give one",
    "other_hash": "it is a timestamp of something else",
    "replayed": "it answers an earlier request",
    "unsigned": "its signature is wrong",
    "expired": "its certificate wasn't valid at the time that it gives",
}


@dataclass(frozen=True)
class Stamp:
    at: datetime
    # How far out the authority says that its clock may be.
    accuracy: timedelta
    # The name on its certificate, which means something only once `is_trusted`.
    signer: str
    reply: TimeStampResponse

    def is_before(self, moment: datetime) -> bool:
        return moment - self.at > self.accuracy

    def is_trusted(self, roots: Sequence[x509.Certificate]) -> bool:
        try:
            verifier = VerifierBuilder(roots=list(roots)).build()
            return verifier.verify(self.reply, self.reply.tst_info.message_imprint.message)
        except (VerificationError, *_MALFORMED):
            return False


def read_stamp(answer: bytes, event_hash: str, nonce: int | None = None) -> Stamp:
    """It is of that hash, and signed by the certificate in it. Whose that is, it can't tell."""
    try:
        if len(answer) > LONGEST_REPLY:
            raise FalseStamp("unreadable")
        reply = decode_timestamp_response(_in_order(answer))
        if reply.status != PKIStatus.GRANTED:
            raise FalseStamp("refused")
        facts, imprint = reply.tst_info, reply.tst_info.message_imprint
        if (imprint.hash_algorithm, imprint.message.hex()) != (_SHA256, event_hash):
            raise FalseStamp("other_hash")
        if nonce is not None and facts.nonce != nonce:
            raise FalseStamp("replayed")
        subject = _signer(reply, facts.gen_time).subject
        names = [str(name.value) for name in subject.get_attributes_for_oid(x509.OID_COMMON_NAME)]
        margin = timedelta()
        if stated := facts.accuracy:
            margin = timedelta(0, stated.seconds or 0, stated.micros or 0, stated.millis or 0)
        return Stamp(facts.gen_time, margin, [*names, subject.rfc4514_string()][0][:80], reply)
    except InvalidSignature:
        raise FalseStamp("unsigned") from None
    except _MALFORMED:
        raise FalseStamp("unreadable") from None


def _in_order(answer: bytes) -> bytes:
    """OpenSSL sends a chain of certificates unsorted, which rfc3161-client won't read.

    No signature covers their order.
    """
    with suppress(*_MALFORMED):
        chain = tsp.TimeStampResp.load(answer)["time_stamp_token"]["content"]["certificates"]
        return answer.replace(chain.contents, b"".join(sorted(each.dump() for each in chain)), 1)
    return answer


def _signer(reply: TimeStampResponse, at: datetime) -> x509.Certificate:
    """rfc3161-client checks a signature only up to a root, and the app is given none."""
    [named] = reply.signed_data.signer_infos
    certificates = map(x509.load_der_x509_certificate, set(reply.signed_data.certificates))
    wanted = (named.issuer, named.serial_number)
    [signer] = [each for each in certificates if (each.issuer, each.serial_number) == wanted]
    uses = signer.extensions.get_extension_for_class(x509.ExtendedKeyUsage)
    if not uses.critical or ExtendedKeyUsageOID.TIME_STAMPING not in uses.value:
        raise FalseStamp("unreadable")

    signed = cms.ContentInfo.load(reply.time_stamp_token())["content"]
    [info] = signed["signer_infos"]
    digest = _HASHES[info["digest_algorithm"]["algorithm"].native]
    stated = {each["type"].native: each["values"][0] for each in info["signed_attrs"]}
    content = bytes(signed["encap_content_info"]["content"])
    if stated["message_digest"].native != hashlib.new(digest.name, content).digest():
        raise InvalidSignature
    key = signer.public_key()
    signature, message = info["signature"].native, info["signed_attrs"].untag().dump()
    if isinstance(key, ec.EllipticCurvePublicKey):
        key.verify(signature, message, ec.ECDSA(digest))
    elif isinstance(key, rsa.RSAPublicKey):
        key.verify(signature, message, padding.PKCS1v15(), digest)
    else:
        raise FalseStamp("unreadable")
    if not signer.not_valid_before_utc <= at <= signer.not_valid_after_utc:
        raise FalseStamp("expired")
    return signer
