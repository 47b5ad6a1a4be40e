import pgtrigger
from django.db import models

from lottery.append_only import append_only
from lottery.weeks.models import Lottery


class JournalEntry(models.Model):
    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="journal", db_index=False)
    n = models.PositiveIntegerField()
    # The event's canonical form: exactly the text that was hashed.
    body = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lottery", "n"], name="one_event_per_n")]
        triggers = [
            *append_only(),
            pgtrigger.Trigger(
                name="must_chain",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                func="""
                    IF (NEW.hash, NEW.n::text, NEW.body::jsonb ->> 'prev') = (
                        encode(sha256(convert_to(NEW.body, 'UTF8')), 'hex'),
                        NEW.body::jsonb ->> 'n',
                        CASE WHEN NEW.n = 1 THEN repeat('0', 64) ELSE (
                            SELECT hash FROM lottery_journalentry
                            WHERE lottery_id = NEW.lottery_id AND n = NEW.n - 1
                        ) END
                    ) THEN RETURN NEW; END IF;
                    RAISE EXCEPTION 'Event % does not continue the journal', NEW.n
                    USING ERRCODE = 'integrity_constraint_violation';
                """,
            ),
        ]


class TurnedCard(models.Model):
    """The journal's cards as rows, so that PostgreSQL itself lets each leave the deck once."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="turned_cards")
    deck_number = models.PositiveIntegerField()
    week = models.PositiveIntegerField()
    attempt = models.PositiveIntegerField()
    card = models.CharField(max_length=3)
    # Null where envelopes don't keep their numbers.
    envelope = models.PositiveSmallIntegerField(null=True)
    superseded = models.BooleanField(default=False)

    class Meta:
        triggers = append_only(but=("superseded",))
        constraints = [
            models.UniqueConstraint(
                fields=["lottery", "deck_number", name],
                condition=models.Q(superseded=False),
                name=f"each_{name}_once",
            )
            for name in ("card", "envelope")
        ]
