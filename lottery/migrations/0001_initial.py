import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.text
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.contrib.postgres.operations import BtreeGistExtension
from django.db import migrations, models

import lottery.clock

CLOCK = """
CREATE FUNCTION lottery_clock() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$
    SELECT clock_timestamp()
        + coalesce(nullif(current_setting('chase.clock_shift', true), '')::interval, '0')
$$
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        BtreeGistExtension(),
        migrations.RunSQL(CLOCK, "DROP FUNCTION lottery_clock"),
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(max_length=64)),
                ("answer", models.TextField(default="")),
                ("created_at", models.DateTimeField(db_default=lottery.clock.Clock())),
            ],
        ),
        migrations.CreateModel(
            name="Organisation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=100)),
                ("is_demo", models.BooleanField(default=False)),
                ("colour", models.CharField(default="", max_length=7)),
                ("logo_version", models.CharField(default="", max_length=12)),
                ("requires_second_factor", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(null=True)),
                ("problem", models.TextField(default="")),
                ("weeks_settled", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("spent", models.IntegerField()),
                ("resets_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("is_operator", models.BooleanField(default=False)),
                ("totp_key", models.CharField(default="", max_length=32)),
                ("totp_step", models.BigIntegerField(default=0)),
                (
                    "recovery_digests",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=64), default=list, size=None
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("email"), name="one_user_per_email"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Logo",
            fields=[
                (
                    "organisation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="lottery.organisation",
                    ),
                ),
                ("png", models.BinaryField()),
                ("thumbnail", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Lottery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=100)),
                ("currency_code", models.CharField(max_length=3)),
                ("minor_digits", models.PositiveSmallIntegerField(default=2)),
                ("time_zone", models.CharField(max_length=64)),
                ("locale", models.CharField(default="en_CA", max_length=16)),
                ("preset", models.CharField(default="", max_length=30)),
                ("licence_number", models.CharField(default="", max_length=50)),
                ("place", models.CharField(default="", max_length=200)),
                ("contact", models.CharField(default="", max_length=200)),
                ("minimum_age", models.PositiveSmallIntegerField(default=18)),
                ("help_line", models.CharField(default="", max_length=200)),
                ("schedule_json", models.JSONField(null=True)),
                ("takes_orders", models.BooleanField(default=False)),
                ("carried_in", models.BigIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("suspended", "Suspended"),
                            ("won", "Won"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("suspended_because", models.CharField(default="", max_length=500)),
                ("next_ticket", models.BigIntegerField(default=1)),
                ("events", models.PositiveIntegerField(default=0)),
                (
                    "head",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000",
                        max_length=64,
                    ),
                ),
                ("created_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lotteries",
                        to="lottery.organisation",
                    ),
                ),
                (
                    "previous",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="next_game",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("first-organisation", "Setup"),
                            ("invitation", "Invitation"),
                            ("reset-password", "Reset"),
                            ("till-pass", "Till"),
                        ],
                        max_length=20,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("email", models.EmailField(default="", max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("manager", "Manager"),
                            ("host", "Host"),
                            ("seller", "Seller"),
                            ("auditor", "Auditor"),
                        ],
                        default="seller",
                        max_length=10,
                    ),
                ),
                ("clears_second_factor", models.BooleanField(default=False)),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="lottery.organisation",
                    ),
                ),
                (
                    "lottery",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("week", models.PositiveIntegerField(null=True)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("action", models.CharField(max_length=40)),
                ("summary", models.TextField()),
                ("is_public", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="activity",
                        to="lottery.organisation",
                    ),
                ),
                (
                    "lottery",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="activity",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient", models.CharField(max_length=254)),
                ("subject", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("headers", models.JSONField(default=dict)),
                ("dedupe_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("message_id", models.UUIDField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("erased", "Erased"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(default="")),
                ("created_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("next_try_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("erase_at", models.DateTimeField()),
                (
                    "organisation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mail",
                        to="lottery.organisation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("manager", "Manager"),
                            ("host", "Host"),
                            ("seller", "Seller"),
                            ("auditor", "Auditor"),
                        ],
                        max_length=10,
                    ),
                ),
                ("ends_at", models.DateTimeField(null=True)),
                (
                    "only_lottery",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="lottery.organisation",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("week", models.PositiveIntegerField(null=True)),
                ("kind", models.CharField(max_length=20)),
                ("subject", models.CharField(default="", max_length=50)),
                ("memo", models.TextField(default="")),
                ("is_reversal", models.BooleanField(default=False)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("line_count", models.PositiveSmallIntegerField()),
                (
                    "lottery",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("week", models.PositiveIntegerField(null=True)),
                (
                    "account",
                    models.CharField(
                        choices=[
                            ("cash", "Cash in hand"),
                            ("bank", "Bank"),
                            ("takings", "Takings not yet split"),
                            ("funding", "Funded by the organiser"),
                            ("funds_paid_in", "Paid in by the organiser"),
                            ("weekly_prizes", "Weekly prizes"),
                            ("other_prizes", "Other prizes"),
                            ("jackpot", "Jackpot"),
                            ("reserve", "Reserve"),
                            ("beneficiary", "Beneficiary"),
                            ("prizes_paid", "Prizes paid"),
                            ("prizes_lapsed", "Prizes forfeited"),
                            ("reserve_carried", "Reserve carried to the next game"),
                            ("beneficiary_paid", "Paid to beneficiaries"),
                            ("expenses", "Expenses"),
                            ("organiser_cost", "Organiser's cost"),
                            ("forfeits_due", "Forfeited prizes due to the beneficiary"),
                            ("refunds_due", "Refunds due"),
                        ],
                        max_length=20,
                    ),
                ),
                ("party", models.CharField(default="", max_length=100)),
                ("amount", models.BigIntegerField()),
                (
                    "lottery",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="lines",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="lottery.posting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RuleSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("from_week", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rule_sets",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "membership",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tokens",
                        to="lottery.membership",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TurnedCard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deck_number", models.PositiveIntegerField()),
                ("week", models.PositiveIntegerField()),
                ("attempt", models.PositiveIntegerField()),
                ("card", models.CharField(max_length=3)),
                ("envelope", models.PositiveSmallIntegerField(null=True)),
                ("superseded", models.BooleanField(default=False)),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turned_cards",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Week",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("on_sale", "on sale"),
                            ("closed", "closed"),
                            ("sealed", "sealed"),
                            ("drawn", "drawn"),
                            ("claimed", "claimed"),
                            ("picked", "picked"),
                            ("settled", "settled"),
                            ("cancelled", "cancelled"),
                        ],
                        default="on_sale",
                        max_length=10,
                    ),
                ),
                ("opened_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("closes_at", models.DateTimeField(null=True)),
                ("draws_at", models.DateTimeField(null=True)),
                ("claim_by", models.DateTimeField(null=True)),
                ("sales", models.BigIntegerField(default=0)),
                ("tickets", models.BigIntegerField(default=0)),
                (
                    "numbers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20), default=list, size=None
                    ),
                ),
                ("dice", models.CharField(default="", max_length=26)),
                ("waiting_for", models.TextField(default="")),
                (
                    "lottery",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="weeks",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "rule_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.ruleset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JournalEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("n", models.PositiveIntegerField()),
                ("body", models.TextField()),
                ("hash", models.CharField(max_length=64)),
                (
                    "lottery",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="journal",
                        to="lottery.lottery",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("lottery", "n"), name="one_event_per_n")
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="journalentry",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="e59dc6db0f376779e2c43c9ffc3682916e24718e",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_d8cd7",
                    table="lottery_journalentry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="journalentry",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="99f7a019f0acbe0fe5bfd2ad76a8577f19df6cef",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_5f708",
                    table="lottery_journalentry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="journalentry",
            trigger=pgtrigger.compiler.Trigger(
                name="must_chain",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                    IF (NEW.hash, NEW.n::text, NEW.body::jsonb ->> 'prev') = (\n                        encode(sha256(convert_to(NEW.body, 'UTF8')), 'hex'),\n                        NEW.body::jsonb ->> 'n',\n                        CASE WHEN NEW.n = 1 THEN repeat('0', 64) ELSE (\n                            SELECT hash FROM lottery_journalentry\n                            WHERE lottery_id = NEW.lottery_id AND n = NEW.n - 1\n                        ) END\n                    ) THEN RETURN NEW; END IF;\n                    RAISE EXCEPTION 'Event % does not continue the journal', NEW.n\n                    USING ERRCODE = 'integrity_constraint_violation';\n                ",
                    hash="29fcd8074c7e441e6848e1036b06062756197b8b",
                    operation="INSERT",
                    pgid="pgtrigger_must_chain_d67a1",
                    table="lottery_journalentry",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="activity",
            index=models.Index(
                condition=models.Q(("is_public", True)), fields=["lottery", "id"], name="notices"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="activity",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="0b53c27cca19668c7913dfad39746c8a92fdf0e6",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_ad9a1",
                    table="lottery_activity",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="activity",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="c814f8cb43a255a85e65d97f624d73ef620ed862",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_ad1ff",
                    table="lottery_activity",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="activity",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."action", NEW."at", NEW."id", NEW."is_public", NEW."lottery_id", NEW."organisation_id", NEW."summary", NEW."user_id", NEW."week"), 0); RETURN NEW;',
                    hash="d4fce74b05cef7f1892846478188b0c77153791a",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_b61d0",
                    table="lottery_activity",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                condition=models.Q(("state", "waiting")), fields=["next_try_at"], name="mail_due"
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                condition=models.Q(("state", "erased"), _negated=True),
                fields=["erase_at"],
                name="mail_to_erase",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("organisation", "user"), name="one_role_per_member"
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(fields=["lottery", "kind", "week"], name="postings_by_kind"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="14175cb8698f18790ea29c0e2b87f17676a02c5b",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_4f871",
                    table="lottery_posting",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="c77407edd83e97d5f514536991e50925535f62d1",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_b12b5",
                    table="lottery_posting",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."id", NEW."is_reversal", NEW."kind", NEW."line_count", NEW."lottery_id", NEW."memo", NEW."subject", NEW."user_id", NEW."week"), 0); RETURN NEW;',
                    hash="c0e29e973a4c93e4efcc51f3340063f4ba773468",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_97a32",
                    table="lottery_posting",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="must_balance",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    constraint="CONSTRAINT",
                    func="\n            PERFORM FROM lottery_posting p JOIN lottery_line l ON l.posting_id = p.id\n            WHERE p.id = NEW.id GROUP BY p.id\n            HAVING sum(l.amount) = 0 AND count(*) = p.line_count\n                AND bool_and((l.lottery_id, l.week) IS NOT DISTINCT FROM (p.lottery_id, p.week));\n            IF NOT FOUND THEN\n                RAISE EXCEPTION 'Posting % does not balance', NEW.id\n                USING ERRCODE = 'integrity_constraint_violation';\n            END IF;\n            RETURN NULL;\n        ",
                    hash="8c30d5a2e829a016ed8439288c1822de92a234e6",
                    operation="INSERT",
                    pgid="pgtrigger_must_balance_193a1",
                    table="lottery_posting",
                    timing="DEFERRABLE INITIALLY DEFERRED",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(fields=["lottery", "account", "week"], name="lines_by_account"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="6c68f286d415e252ad28b60cbc1b2aa88e7de034",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_ce937",
                    table="lottery_line",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="e3e737695f12163ae713f0ba5c183b0c86358a50",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_58c3c",
                    table="lottery_line",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."account", NEW."amount", NEW."id", NEW."lottery_id", NEW."party", NEW."posting_id", NEW."week"), 0); RETURN NEW;',
                    hash="b71d23ad579a675b36d686abca2c7bdd01599b2d",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_500ff",
                    table="lottery_line",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="must_balance",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    constraint="CONSTRAINT",
                    func="\n            PERFORM FROM lottery_posting p JOIN lottery_line l ON l.posting_id = p.id\n            WHERE p.id = NEW.posting_id GROUP BY p.id\n            HAVING sum(l.amount) = 0 AND count(*) = p.line_count\n                AND bool_and((l.lottery_id, l.week) IS NOT DISTINCT FROM (p.lottery_id, p.week));\n            IF NOT FOUND THEN\n                RAISE EXCEPTION 'Posting % does not balance', NEW.posting_id\n                USING ERRCODE = 'integrity_constraint_violation';\n            END IF;\n            RETURN NULL;\n        ",
                    hash="e1b0ca611c27d00859d486f4014e030d17a93f86",
                    operation="INSERT",
                    pgid="pgtrigger_must_balance_9d50f",
                    table="lottery_line",
                    timing="DEFERRABLE INITIALLY DEFERRED",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="ruleset",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="b2bf5e3947557cc5f4846add4c2ddf10efd07876",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_6da24",
                    table="lottery_ruleset",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="ruleset",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="27ebb54728e49744ed5b3119601f87cdb83288b6",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_43300",
                    table="lottery_ruleset",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="ruleset",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."created_at", NEW."from_week", NEW."id", NEW."lottery_id", NEW."text"), 0); RETURN NEW;',
                    hash="a7c28a48335b4aa2bd472f20df29bbe8527b75c5",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_34359",
                    table="lottery_ruleset",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="turnedcard",
            constraint=models.UniqueConstraint(
                condition=models.Q(("superseded", False)),
                fields=("lottery", "deck_number", "card"),
                name="each_card_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="turnedcard",
            constraint=models.UniqueConstraint(
                condition=models.Q(("superseded", False)),
                fields=("lottery", "deck_number", "envelope"),
                name="each_envelope_once",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="turnedcard",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{superseded}'::text[] = to_jsonb(OLD) - '{superseded}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="a4e986843c547803b340b1283f048a551eb8149a",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_1174f",
                    table="lottery_turnedcard",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="turnedcard",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="9eda5c7f683874f1ff5ef74250f5dfd1715f73a2",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_f5870",
                    table="lottery_turnedcard",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="week",
            constraint=models.UniqueConstraint(
                fields=("lottery", "number"), name="one_week_per_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="week",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("settled", "cancelled")), _negated=True),
                fields=("lottery",),
                name="one_live_week",
            ),
        ),
        migrations.AddConstraint(
            model_name="week",
            constraint=models.CheckConstraint(
                condition=models.Q(("sales__gte", 0), ("tickets__gte", 0)),
                name="week_totals_not_negative",
            ),
        ),
    ]
