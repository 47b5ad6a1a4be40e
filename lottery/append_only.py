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
    """Hashes a new row. A column that is added after a release must be named in `but`."""

    name = "checksum"
    when = pgtrigger.Before
    operation = pgtrigger.Insert
    TEMPLATE = "hash_record_extended(ROW(%(expressions)s), 0)"

    def __init__(self, *, but: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.but = ("checksum", *but)

    def columns(self, model: Any) -> list[str]:
        return sorted(f.column for f in model._meta.concrete_fields if f.column not in self.but)

    def get_func(self, model: Any) -> str:
        row = ", ".join(f'NEW."{column}"' for column in self.columns(model))
        return f"NEW.checksum := {self.TEMPLATE % {'expressions': row}}; RETURN NEW;"
