"""The venue's bank. It knows only what really went through the account, for all of its games."""

from dataclasses import dataclass, field
from datetime import date


@dataclass
class Bank:
    # Each is a day, an amount in cents and the bank's words, oldest first.
    lines: list[tuple[date, int, str]] = field(default_factory=list)
    # Cheques that nobody has taken to the bank.
    uncashed: list[int] = field(default_factory=list)

    def post(self, day, worlds):
        """All that has happened since. The card terminal's takings are one batch."""
        moved = [each for world in worlds for each in world.at_the_bank]
        batch = sum(amount for amount, words in moved if words == "card")
        moved = [each for each in moved if each[1] != "card"] + [(batch, "terminal batch")]
        self.lines += [(day, amount, words.upper()) for amount, words in moved if amount]
        for world in worlds:
            world.at_the_bank.clear()

    def since(self, first):
        balance = 0
        for day, amount, words in self.lines:
            balance += amount
            if day >= first:
                yield day, amount, words, balance

    def as_csv(self, first):
        rows = [
            f"{day:%d %b %Y},{words},{_text(-amount)},{_text(amount)},{balance / 100:.2f}"
            for day, amount, words, balance in self.since(first)
        ]
        return "\r\n".join(["Date,Details,Paid out,Paid in,Balance", *reversed(rows)])

    def as_ofx(self, first):
        lines = list(self.since(first))
        payments = "".join(
            f"<STMTTRN><DTPOSTED>{day:%Y%m%d}<TRNAMT>{amount / 100:.2f}<NAME>{words[:32]}</STMTTRN>"
            for day, amount, words, _balance in lines
        )
        day, _amount, _words, balance = lines[-1]
        return (
            f"<OFX><STMTRS><BANKTRANLIST>{payments}</BANKTRANLIST><LEDGERBAL>"
            f"<BALAMT>{balance / 100:.2f}<DTASOF>{day:%Y%m%d}</LEDGERBAL></STMTRS></OFX>"
        )


def _text(amount):
    return f"{amount / 100:.2f}" if amount > 0 else ""
