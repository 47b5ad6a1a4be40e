"""Triggers that make PostgreSQL itself refuse to rewrite a table's history."""

from typing import Any, ClassVar

import pgtrigger
from django.db import models

_REFUSE = (
    "RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME"
    " USING ERRCODE = 'integrity_constraint_violation';"
)


def append_only(
    *, but: tuple[str, ...] = (), erasable: tuple[str, ...] = ()
) -> list[pgtrigger.Trigger]:
    """For a model's `Meta.triggers`. Only the columns named in `but` may ever change.

    Those in `erasable` name people. They may be emptied, and never rewritten.
    """
    but += erasable
    changing = "'{" + ",".join(but) + "}'::text[]"
    unchanged = f"to_jsonb(NEW) - {changing} = to_jsonb(OLD) - {changing}"
    for name in erasable:
        kept_or_empty = f"to_jsonb(OLD.{name}), to_jsonb(''::text), '[]'::jsonb"
        unchanged += f" AND to_jsonb(NEW.{name}) IN ({kept_or_empty})"
    allow = f"IF TG_OP = 'UPDATE' AND {unchanged} THEN RETURN NEW; END IF; " if but else ""
    return [
        pgtrigger.Trigger(
            name="keep_rows",
            when=pgtrigger.Before,
            operation=pgtrigger.Update | pgtrigger.Delete,
            func=allow + _REFUSE,
        ),
        pgtrigger.Trigger(
            name="keep_table",
            when=pgtrigger.Before,
            level=pgtrigger.Statement,
            operation=pgtrigger.Truncate,
            func=_REFUSE,
        ),
    ]


class Checksummed(models.Model):
    """With a `Checksum` trigger, `audit` can name a row that changed while triggers were off."""

    # The lookup that leads from a row to its lottery.
    lottery_path: ClassVar[str] = "lottery"

    checksum = models.BigIntegerField(db_default=0, editable=False)

    class Meta:
        abstract = True


class Checksum(pgtrigger.Trigger):
    """Hashes a new row, but for the columns named in `but`.

    A column that is added after a release must be named in `added`, and be null in the rows from
    before. It seeds the hash, so that those rows keep their checksums.
    """

    name = "checksum"
    when = pgtrigger.Before
    operation = pgtrigger.Insert

    def __init__(self, *, but: tuple[str, ...] = (), added: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.but, self.added = ("checksum", *but, *added), added

    def columns(self, model: Any) -> list[str]:
        return sorted(f.column for f in model._meta.concrete_fields if f.column not in self.but)

    def sql(self, model: Any, row: str) -> str:
        """The checksum that is due, where `row` is the table's name or a trigger's NEW."""
        seed = "0"
        for column in self.added:
            seed = f'coalesce(hashtextextended({row}."{column}"::text, {seed}), {seed})'
        values = ", ".join(f'{row}."{column}"' for column in self.columns(model))
        return f"hash_record_extended(ROW({values}), {seed})"

    def get_func(self, model: Any) -> str:
        return f"NEW.checksum := {self.sql(model, 'NEW')}; RETURN NEW;"
