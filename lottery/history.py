"""Triggers that make PostgreSQL itself refuse to rewrite a table's history."""

import pgtrigger

_REFUSE = (
    "RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME"
    " USING ERRCODE = 'integrity_constraint_violation';"
)


def append_only(*, but: tuple[str, ...] = ()) -> list[pgtrigger.Trigger]:
    """For a model's `Meta.triggers`. Only the columns named in `but` may ever change."""
    changing = "'{" + ",".join(but) + "}'::text[]"
    unchanged = f"to_jsonb(NEW) - {changing} = to_jsonb(OLD) - {changing}"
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
