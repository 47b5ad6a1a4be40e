"""OFX and QFX. Version 1 is SGML with no end tags on its values, and version 2 is XML.

Banks keep to neither, so both are read as a run of tags. No entity is ever defined or fetched.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from django.utils.translation import gettext as _

from lottery.errors import BadInput
from office.bank.files import (
    LONGEST_TEXT,
    Choices,
    File,
    Read,
    check_currency,
    check_lines,
    last_digits,
    one_account,
    signed_amount,
)
from office.sheets.amounts import decimal_mark, wrong
from office.sheets.sheet import decoded, refuse, tidy

LARGEST_OFX = 3 * 2**19
_TAG = re.compile(r"<(/?)(?:\w{1,20}:)?([A-Za-z][\w.]{0,40})(?:\s[^<>]*)?/?>")
_OUT = {"DEBIT", "CHECK", "FEE", "SRVCHG", "PAYMENT", "DIRECTDEBIT", "CASH"}


@dataclass
class _Part:
    """One account's statement. A balance's values are named with it, as LEDGERBAL.BALAMT."""

    values: dict[str, str] = field(default_factory=dict)
    payments: list[tuple[int, dict[str, str]]] = field(default_factory=list)

    @property
    def number(self) -> str:
        return last_digits(self.values.get("ACCTID", ""))


def is_ofx(data: bytes) -> bool:
    return bool(re.search(rb"(?i)OFXHEADER|<(\w+:)?OFX[\s>]", data[:4000].replace(b"\0", b"")))


def read_ofx(data: bytes, choices: Choices) -> File:
    if len(data) > LARGEST_OFX:
        raise refuse(_("The file is larger than 1.5 MB. Download fewer days at a time."))
    parts = _parts(next(iter(decoded(data)), ""))
    number = one_account({part.number for part in parts}, choices)
    parts = [part for part in parts if part.number == number]
    for part in parts:
        check_currency(part.values.get("CURDEF", "").upper(), choices.currency)
    payments = [payment for part in parts for payment in part.payments]
    amounts = [values.get("TRNAMT", "") for _row, values in payments]
    mark, is_signed = decimal_mark(amounts), any("-" in amount for amount in amounts)
    lines, problems = [], []
    for row, values in payments:
        try:
            lines.append(_line(row, values, mark, is_signed, choices))
        except BadInput as problem:
            problems.append(_("Row %d:") % row + f" {problem.detail}")
    lines = sorted((line for line in lines if line.amount), key=lambda line: line.day)
    check_lines(lines, problems)
    file = File(lines, lines[0].day, lines[-1].day, "ofx", number=number)
    _read_period(file, parts[-1].values, mark, choices)
    return file


def _tags(text: str) -> Iterator[tuple[int, str, str]]:
    """Each with its row and its value. An end tag's name starts with a slash."""
    first, *quoted = text.split("<![CDATA[")
    pieces = (piece.partition("]]>") for piece in quoted)
    text = first + "".join(html.escape(inside) + after for inside, _end, after in pieces)
    first, *commented = re.sub("\r\n?", "\n", text).split("<!--")
    pieces = (piece.partition("-->") for piece in commented)
    text = first + "".join("\n" * inside.count("\n") + after for inside, _end, after in pieces)
    before, *found = _TAG.split(text)
    row = 1 + before.count("\n")
    for slash, name, value in zip(found[::3], found[1::3], found[2::3], strict=True):
        # Only whole entities: a bank's bare "R&REG" is no sign.
        plain = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), value.strip())
        yield row, slash + name.upper(), tidy(plain)
        row += value.count("\n")


def _parts(text: str) -> list[_Part]:
    parts: list[_Part] = []
    into: dict[str, str] = {}
    prefix, is_whole = "", False
    for row, name, value in _tags(text):
        is_whole = name == "/OFX"
        if name in ("STMTRS", "CCSTMTRS"):
            parts.append(_Part())
            into, prefix = parts[-1].values, ""
        elif not parts:
            continue
        elif name == "STMTTRN":
            parts[-1].payments.append((row, into := {}))
        elif name in ("/STMTTRN", "/BANKTRANLIST"):
            into = parts[-1].values
        elif name in ("LEDGERBAL", "AVAILBAL", "BANKTRANLISTP"):
            into, prefix = parts[-1].values, f"{name}."
        elif name == "BANKTRANLIST":
            prefix = ""
        elif value:
            into.setdefault(prefix + name, value)
    if not is_whole:
        raise refuse(_("The file stops before its end. Download it again."))
    if not parts:
        raise refuse(_("This OFX file has no bank statement in it."))
    return parts


def _line(
    row: int, values: dict[str, str], mark: str | None, is_signed: bool, choices: Choices
) -> Read:
    if "CORRECTFITID" in values:
        raise wrong(_("It corrects an earlier download. Download these days again, in full."))
    posted, written = values.get("DTPOSTED", ""), values.get("TRNAMT", "")
    if not (day := _day(posted)):
        raise wrong(_("“%s” isn't a date. Write it as 2025-12-31.") % posted)
    try:
        amount = _amount(written, mark, choices)
    except BadInput as problem:
        raise wrong(f"“{written}” {problem.detail}") from None
    if not is_signed and values.get("TRNTYPE", "").upper() in _OUT:
        amount = -amount
    name, memo = values.get("EXTDNAME") or values.get("NAME", ""), values.get("MEMO", "")
    # A name is often just the memo, cut short.
    words = [memo] if memo.startswith(name) else [name, memo]
    if cheque := values.get("CHECKNUM", "").lstrip("0"):
        words.append(f"#{cheque}")
    text = " ".join(filter(None, words)) or values.get("TRNTYPE", "")
    return Read(row, day, amount, text[:LONGEST_TEXT], name=values.get("FITID", "")[:100])


def _amount(text: str, mark: str | None, choices: Choices) -> int:
    # OFX has no mark for thousands, so 5.000 is five.
    text = re.sub(r"^([-+]?[0-9]+\.[0-9]{3})$", r"\g<1>0", text)
    return signed_amount(text, mark, choices.currency)


def _day(text: str) -> date | None:
    """As the bank wrote it. Its time and zone are too often made up to shift the day by."""
    with suppress(ValueError):
        day = date.fromisoformat(text.replace("-", "")[:8])
        return day if 1990 <= day.year <= 2100 else None
    return None


def _read_period(file: File, values: dict[str, str], mark: str | None, choices: Choices) -> None:
    ends = _day(values.get("DTEND", "")) or file.last_day
    file.last_day = max(file.last_day, min(ends, choices.today))
    if not (balance := values.get("LEDGERBAL.BALAMT")):
        return
    as_of = _day(values.get("LEDGERBAL.DTASOF", "")) or file.last_day
    # Many banks give the balance at the download, whatever days were asked for.
    if file.lines[-1].day <= as_of <= max(ends, file.last_day):
        try:
            file.closing = _amount(balance, mark, choices)
        except BadInput as problem:
            raise refuse(f"LEDGERBAL: “{balance}” {problem.detail}") from None
    else:
        file.notes.append(_("The file's balance is for another day, so it wasn't used."))
