"""The tables were made by draws/, and only their models move here."""

import django.db.models.deletion
from django.db import migrations, models

import lottery.clock


class Migration(migrations.Migration):
    dependencies = [
        ("draws", "0002_hand_over_models"),
        ("lottery", "0001_initial"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Subscription",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("email", models.CharField(max_length=200)),
                        ("key", models.TextField()),
                        ("language", models.CharField(max_length=8)),
                        ("token", models.CharField(max_length=32, unique=True)),
                        ("asked_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                        ("confirmed_at", models.DateTimeField(null=True)),
                        ("last_week", models.PositiveIntegerField(default=0)),
                        (
                            "lottery",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="subscriptions",
                                to="lottery.lottery",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "draws_subscription",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("lottery", "key"), name="one_subscription_each"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="WinnerTold",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("attempt", models.PositiveIntegerField()),
                        ("series", models.CharField(max_length=60)),
                        ("number", models.BigIntegerField()),
                        ("news", models.TextField()),
                        ("was_final", models.BooleanField()),
                        (
                            "week",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="winners_told",
                                to="lottery.week",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "draws_winnertold",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("week", "attempt"), name="told_once_each"
                            )
                        ],
                    },
                ),
            ]
        )
    ]
