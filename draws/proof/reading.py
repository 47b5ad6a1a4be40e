"""From a file's bytes to its JSON, trusting nothing about them."""

import json
from collections import Counter
from typing import Any, NoReturn

from lottery.chain import FORMAT

MEGABYTES = 32
LARGEST_PROOF = MEGABYTES * 2**20


class Unreadable(Exception):
    """The file isn't a proof at all, as against a proof that doesn't hold."""


def read_proof(text: bytes) -> dict[str, Any]:
    """An object with this release's `format`, a `head` and a list of `events`."""
    proof = parse(text)
    if not isinstance(proof, dict) or not isinstance(proof.get("format"), str):
        raise Unreadable("The file is JSON, but it isn't a proof: it names no “format”.")
    if proof["format"] != FORMAT:
        raise Unreadable(
            f"The format “{proof['format'][:40]}” is unknown here. This release reads “{FORMAT}”."
        )
    if not isinstance(proof.get("head"), str) or not isinstance(proof.get("events"), list):
        raise Unreadable("A proof has a “head”, which is text, and a list of “events”.")
    return proof


def parse(text: bytes) -> object:
    if not text.strip():
        raise Unreadable("The file is empty.")
    if len(text) > LARGEST_PROOF:
        raise Unreadable(f"The file is larger than {MEGABYTES} MB, the most that is checked.")
    try:
        # Given bytes, this also reads the byte order marks and the UTF-16 that Windows saves.
        return json.loads(
            text, object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant
        )
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"The file isn't JSON (line {error.lineno}, column {error.colno}: {error.msg})."
        ) from None
    except UnicodeError:
        raise Unreadable("The file isn't text in UTF-8 or UTF-16.") from None
    except RecursionError:
        raise Unreadable("The file is nested too deeply to be a proof.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _times)] = Counter(key for key, _value in pairs).most_common(1)
        raise Unreadable(f"The key “{key[:40]}” is repeated, so the file can be read in two ways.")
    return found


def _integer(digits: str) -> int:
    """Any that is out of range becomes -1, for its event to refuse. Long ones are slow to read."""
    return -1 if len(digits) > 20 or digits.startswith("-") else int(digits)


def _constant(name: str) -> NoReturn:
    raise Unreadable(f"The file isn't JSON: it holds {name}.")
