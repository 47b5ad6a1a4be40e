import django.db.models.deletion
from django.db import migrations, models

import games.events.models
import lottery.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("lottery", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("names", models.JSONField()),
                ("setup", models.JSONField()),
                ("deal", models.JSONField()),
                ("is_finished", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=games.events.models.new_key, max_length=12, unique=True
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="games_events",
                        to="lottery.organisation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("won", models.BooleanField()),
                ("net", models.BigIntegerField()),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="games.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency_code", models.CharField(default="GBP", max_length=3)),
                ("minor_digits", models.PositiveSmallIntegerField(default=2)),
                ("locale", models.CharField(default="en_GB", max_length=16)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("help_line", models.CharField(default="", max_length=200)),
                ("code", models.CharField(max_length=6, unique=True)),
                ("name", models.CharField(max_length=40)),
                (
                    "game",
                    models.CharField(
                        choices=[
                            ("pub", "Chase the Ace"),
                            ("old_maid", "Old Maid"),
                            ("scorekeeper", "Scorekeeper"),
                        ],
                        max_length=12,
                    ),
                ),
                ("one_device", models.BooleanField(default=False)),
                ("is_standing", models.BooleanField(default=False)),
                ("turn_seconds", models.PositiveSmallIntegerField(null=True)),
                ("rules_data", models.JSONField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("lobby", "Waiting for players"),
                            ("playing", "Playing"),
                            ("finished", "Finished"),
                            ("closed", "Closed"),
                        ],
                        default="lobby",
                        max_length=8,
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                ("seats_data", models.JSONField(default=list)),
                ("state_data", models.JSONField(null=True)),
                ("last_seat_id", models.PositiveIntegerField(default=0)),
                ("holder", models.PositiveIntegerField(null=True)),
                ("carried", models.BigIntegerField(default=0)),
                ("games_dealt", models.PositiveIntegerField(default=0)),
                ("step", models.PositiveIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(null=True)),
                ("used_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "current_game",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tables",
                        to="games.event",
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.organisation",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="games", to="games.table"
            ),
        ),
        migrations.CreateModel(
            name="Venue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency_code", models.CharField(default="GBP", max_length=3)),
                ("minor_digits", models.PositiveSmallIntegerField(default=2)),
                ("locale", models.CharField(default="en_GB", max_length=16)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("help_line", models.CharField(default="", max_length=200)),
                ("stake_limit", models.BigIntegerField(default=0)),
                (
                    "organisation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="games_venue",
                        to="lottery.organisation",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RecordedMove",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.PositiveIntegerField()),
                ("move", models.JSONField()),
                ("chance", models.JSONField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("game", "step"), name="one_move_a_step")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["status"], name="tables_by_status"),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("game", "old_maid"), _negated=True),
                    ("rules_data__stake", 0),
                    _connector="OR",
                ),
                name="old_maid_has_no_stakes",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                fields=("table", "number"), name="one_game_a_number"
            ),
        ),
    ]
