"""Triggers that keep `Total` up to date, so that nothing has to add up a lottery's history."""

import pgtrigger

_ADD = """
    WITH changed AS (
        INSERT INTO lottery_total AS total (lottery_id, name, owner, since, amount)
        SELECT lottery_id, name, owner, since, sum(amount)
        FROM ({parts}) parts (lottery_id, name, owner, since, amount) GROUP BY 1, 2, 3, 4
        ON CONFLICT (lottery_id, name, owner, since)
            DO UPDATE SET amount = total.amount + excluded.amount
        RETURNING id, amount
    ) SELECT array_agg(id) INTO emptied FROM changed WHERE amount = 0;
    IF emptied IS NOT NULL THEN DELETE FROM lottery_total WHERE id = ANY(emptied); END IF;
    RETURN NULL;
"""


class AddsUp(pgtrigger.Trigger):
    """`parts` selects, from `{rows}`, what each adds: lottery, name, owner, since and amount.

    It runs once for each statement, on the new rows. `audit` runs it on the whole table.
    """

    name = "adds_up"
    when = pgtrigger.After
    level = pgtrigger.Statement
    operation = pgtrigger.Insert
    referencing = pgtrigger.Referencing(new="added")  # type: ignore[no-untyped-call]
    declare = [("emptied", "bigint[]")]

    def __init__(self, parts: str) -> None:
        super().__init__(func=_ADD.format(parts=parts.format(rows="added")))
        self.parts = parts


def adds_up_again(parts: str) -> pgtrigger.Trigger:
    """For a table whose rows may change."""
    undone = f"""
        SELECT lottery_id, name, owner, since, -amount
        FROM ({parts.format(rows="removed")}) parts (lottery_id, name, owner, since, amount)
    """
    rows = pgtrigger.Referencing(old="removed", new="added")  # type: ignore[no-untyped-call]
    return pgtrigger.Trigger(
        name="adds_up_again",
        when=AddsUp.when,
        level=AddsUp.level,
        operation=pgtrigger.Update,
        referencing=rows,
        declare=AddsUp.declare,
        func=_ADD.format(parts=f"{parts.format(rows='added')} UNION ALL {undone}"),
    )
