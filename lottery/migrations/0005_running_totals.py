import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

FILL = """
    INSERT INTO lottery_total (lottery_id, name, owner, since, amount)
    SELECT lottery_id, account, 0, 0, sum(amount) FROM lottery_line
    GROUP BY 1, 2 HAVING sum(amount) <> 0
"""


class Migration(migrations.Migration):
    dependencies = [
        ("lottery", "0004_bulk_mail"),
    ]

    operations = [
        migrations.CreateModel(
            name="Total",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=20)),
                ("owner", models.BigIntegerField(default=0)),
                ("since", models.BigIntegerField(default=0)),
                ("amount", models.BigIntegerField(default=0)),
            ],
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="adds_up",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE emptied bigint[];",
                    func="\n    WITH changed AS (\n        INSERT INTO lottery_total AS total (lottery_id, name, owner, since, amount)\n        SELECT lottery_id, name, owner, since, sum(amount)\n        FROM (SELECT lottery_id, account, 0, 0, amount FROM added) parts (lottery_id, name, owner, since, amount) GROUP BY 1, 2, 3, 4\n        ON CONFLICT (lottery_id, name, owner, since)\n            DO UPDATE SET amount = total.amount + excluded.amount\n        RETURNING id, amount\n    ) SELECT array_agg(id) INTO emptied FROM changed WHERE amount = 0;\n    IF emptied IS NOT NULL THEN DELETE FROM lottery_total WHERE id = ANY(emptied); END IF;\n    RETURN NULL;\n",
                    hash="fad3b8047f90c5afb76146c7f9f2bf3bfa08b66e",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_adds_up_4d516",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="lottery_line",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddField(
            model_name="total",
            name="lottery",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="totals",
                to="lottery.lottery",
            ),
        ),
        migrations.AddConstraint(
            model_name="total",
            constraint=models.UniqueConstraint(
                fields=("lottery", "name", "owner", "since"), name="one_total"
            ),
        ),
        migrations.AddIndex(
            model_name="activity",
            index=models.Index(fields=["lottery", "action", "week"], name="activity_by_action"),
        ),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
