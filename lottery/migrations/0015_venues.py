import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

JOIN_SERIES = """
WITH RECURSIVE series (id, first_game) AS (
    SELECT id, id FROM lottery_lottery WHERE previous_id IS NULL AND practice_of_id IS NULL
    UNION ALL
    SELECT later.id, series.first_game FROM lottery_lottery later
    JOIN series ON series.id = coalesce(later.previous_id, later.practice_of_id)
)
UPDATE lottery_lottery lottery SET first_game_id = series.first_game
FROM series WHERE series.id = lottery.id AND series.first_game <> series.id;
SET CONSTRAINTS ALL IMMEDIATE;
SET CONSTRAINTS ALL DEFERRED
"""


class Migration(migrations.Migration):
    dependencies = [
        ("lottery", "0014_verifier_url"),
    ]

    operations = [
        migrations.CreateModel(
            name="LotteryLogo",
            fields=[
                (
                    "lottery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="lottery.lottery",
                    ),
                ),
                ("png", models.BinaryField()),
                ("thumbnail", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="link",
            name="reach",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), null=True, size=None
            ),
        ),
        migrations.AddField(
            model_name="lottery",
            name="first_game",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="lottery.lottery",
            ),
        ),
        migrations.AddField(
            model_name="lottery",
            name="logo_version",
            field=models.CharField(db_default="", default="", max_length=12),
        ),
        migrations.AddField(
            model_name="membership",
            name="reach",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), null=True, size=None
            ),
        ),
        migrations.RunSQL(JOIN_SERIES, migrations.RunSQL.noop),
    ]
