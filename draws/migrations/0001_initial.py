import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import lottery.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("lottery", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Payee",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="", max_length=100)),
                ("shares", models.PositiveIntegerField(default=1)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AuditResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "findings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("baseline", models.JSONField(default=dict)),
                (
                    "lottery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DeckRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("sealed", "Envelopes sealed"),
                            ("handed_over", "Envelopes handed over"),
                            ("rebuilt", "Deck rebuilt"),
                            ("left_over", "Remaining envelopes opened"),
                        ],
                        max_length=12,
                    ),
                ),
                ("week", models.PositiveIntegerField()),
                (
                    "witnesses",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=100), size=None
                    ),
                ),
                ("keeper", models.CharField(default="", max_length=100)),
                ("note", models.CharField(default="", max_length=500)),
                (
                    "cards",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=3), default=list, size=None
                    ),
                ),
                (
                    "missing",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=3), default=list, size=None
                    ),
                ),
                (
                    "unexpected",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=3), default=list, size=None
                    ),
                ),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deck_records",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("expense", "Expense"),
                            ("to_beneficiary", "Payment to a beneficiary"),
                            ("from_organiser", "Paid in by the organiser"),
                            ("to_organiser", "Paid back to the organiser"),
                        ],
                        max_length=20,
                    ),
                ),
                ("amount", models.BigIntegerField()),
                (
                    "paid_by",
                    models.CharField(
                        choices=[
                            ("cash", "Cash"),
                            ("card", "Card terminal"),
                            ("transfer", "Bank transfer"),
                            ("cheque", "Cheque"),
                        ],
                        max_length=10,
                    ),
                ),
                ("day", models.DateField()),
                ("party", models.CharField(default="", max_length=100)),
                ("note", models.CharField(default="", max_length=500)),
                ("reference", models.CharField(default="", max_length=100)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.posting",
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="draws.entry",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="IneligiblePerson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("reason", models.CharField(default="", max_length=200)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ineligible",
                        to="lottery.organisation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Licence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_on", models.DateField(null=True)),
                ("prize_limit", models.BigIntegerField(null=True)),
                (
                    "lottery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("amount", models.BigIntegerField()),
                (
                    "paid_by",
                    models.CharField(
                        choices=[
                            ("cash", "Cash"),
                            ("card", "Card terminal"),
                            ("transfer", "Bank transfer"),
                            ("cheque", "Cheque"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reference", models.CharField(default="", max_length=100)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "payee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payouts",
                        to="draws.payee",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.posting",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Prize",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("weekly", "Weekly prize"),
                            ("jackpot", "Jackpot"),
                            ("card", "Card prize"),
                            ("consolation", "Consolation prize"),
                            ("miss", "Prize for a miss"),
                        ],
                        max_length=12,
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("owed", models.BigIntegerField(default=0)),
                ("overpaid", models.BigIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("owed", "Owed"),
                            ("paid", "Paid"),
                            ("unclaimed", "Unclaimed"),
                            ("disputed", "Disputed"),
                            ("forfeited", "Forfeited"),
                        ],
                        default="owed",
                        max_length=10,
                    ),
                ),
                ("note", models.CharField(default="", max_length=500)),
                ("won_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="prizes",
                        to="lottery.week",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="payee",
            name="prize",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="payees", to="draws.prize"
            ),
        ),
        migrations.CreateModel(
            name="Reconciliation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("bank", models.BigIntegerField()),
                ("cash", models.BigIntegerField()),
                ("book_bank", models.BigIntegerField()),
                ("book_cash", models.BigIntegerField()),
                ("jackpot", models.BigIntegerField()),
                ("prizes_owed", models.BigIntegerField()),
                ("note", models.CharField(default="", max_length=500)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reconciliations",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("number", models.PositiveIntegerField()),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                ("sections", models.JSONField()),
                ("items", models.JSONField()),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Restoration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("backed_up_at", models.DateTimeField()),
                ("restored_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("earlier_suspension", models.CharField(default="", max_length=500)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="restorations",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("winner_months", models.PositiveSmallIntegerField(default=84)),
                ("exclusion_months", models.PositiveSmallIntegerField(default=6)),
                (
                    "organisation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="retention",
                        to="lottery.organisation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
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
        ),
        migrations.CreateModel(
            name="WinnerTold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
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
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=100)),
                ("contact", models.CharField(default="", max_length=200)),
                ("proxy", models.CharField(default="", max_length=100)),
                ("age_proof", models.CharField(default="", max_length=100)),
                ("code_checked", models.BooleanField(default=False)),
                ("absent", models.BooleanField(default=False)),
                ("envelope", models.PositiveSmallIntegerField(null=True)),
                ("may_publish", models.BooleanField(default=False)),
                (
                    "witnesses",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=100), default=list, size=None
                    ),
                ),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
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
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="lottery.week",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("week", "attempt"), name="one_claim_each")
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="deckrecord",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{witnesses,keeper}'::text[] = to_jsonb(OLD) - '{witnesses,keeper}'::text[] AND to_jsonb(NEW.witnesses) IN (to_jsonb(OLD.witnesses), to_jsonb(''::text), '[]'::jsonb) AND to_jsonb(NEW.keeper) IN (to_jsonb(OLD.keeper), to_jsonb(''::text), '[]'::jsonb) THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="ce9282c8a8b65ecd31d0f10f4eadeb81a8a630ef",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_64fc7",
                    table="draws_deckrecord",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="deckrecord",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="4ac3bf6c2b1e59653e2a59028f5c7725d911625f",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_ede2b",
                    table="draws_deckrecord",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="deckrecord",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."cards", NEW."id", NEW."kind", NEW."lottery_id", NEW."missing", NEW."note", NEW."unexpected", NEW."user_id", NEW."week"), 0); RETURN NEW;',
                    hash="d910b4a5e257e508524e69907c2f1bdceedde9d8",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_cf525",
                    table="draws_deckrecord",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="8933e04ea9550a1693faec34b0ef3f0c4a2ce1e9",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_5fdd8",
                    table="draws_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="e2e08de9246bf52645675e42105bfb3d44529b0f",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_60bd1",
                    table="draws_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."amount", NEW."at", NEW."day", NEW."id", NEW."kind", NEW."lottery_id", NEW."note", NEW."paid_by", NEW."party", NEW."posting_id", NEW."reference", NEW."reverses_id", NEW."user_id"), 0); RETURN NEW;',
                    hash="bbb669dbfa2f2936a4880e8710eeb13d553ecb2b",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_60866",
                    table="draws_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payout",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="d61283f9d8078e1661e5cc26f725c9dd62737779",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_06bc9",
                    table="draws_payout",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payout",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="44d819b3b622b3d5582452a6a8e7d8ba30fbd6e3",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_1a071",
                    table="draws_payout",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payout",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."amount", NEW."at", NEW."id", NEW."paid_by", NEW."payee_id", NEW."posting_id", NEW."reference", NEW."user_id"), 0); RETURN NEW;',
                    hash="698cfbb08d939fcf816f62501b036c17e059b42c",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_98a2c",
                    table="draws_payout",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="prize",
            constraint=models.UniqueConstraint(
                fields=("week", "attempt", "kind"), name="one_prize_of_a_kind"
            ),
        ),
        migrations.AddConstraint(
            model_name="prize",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount__gte", 0), ("overpaid__gte", 0), ("owed__gte", 0)),
                name="prize_not_negative",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reconciliation",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="479c45526b54c5cde23de2a41fd959d41ac9d238",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_66f27",
                    table="draws_reconciliation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reconciliation",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="b2c42fd4bfa6dc1410f9b6d3345751ab0cd1be51",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_bc274",
                    table="draws_reconciliation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reconciliation",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."bank", NEW."book_bank", NEW."book_cash", NEW."cash", NEW."id", NEW."jackpot", NEW."lottery_id", NEW."note", NEW."prizes_owed", NEW."user_id"), 0); RETURN NEW;',
                    hash="4a9535fe0dbde70f671a8bcc59ab687af6b8ac3f",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_a781b",
                    table="draws_reconciliation",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                fields=("lottery", "number"), name="one_report_per_number"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="report",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="5474d32b17b038d5516e4535cdcbd11375f37cac",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_aec9f",
                    table="draws_report",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="report",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="482630db573495dc14cdb4209a3527097f9a29d6",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_3f3cf",
                    table="draws_report",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="report",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."first_day", NEW."id", NEW."items", NEW."last_day", NEW."lottery_id", NEW."number", NEW."sections", NEW."user_id"), 0); RETURN NEW;',
                    hash="148c3c6eca25db47113793697a22c33c7afc4aeb",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_e93f5",
                    table="draws_report",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="restoration",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)),
                fields=("lottery",),
                name="one_restoration",
            ),
        ),
        migrations.AddConstraint(
            model_name="subscription",
            constraint=models.UniqueConstraint(
                fields=("lottery", "key"), name="one_subscription_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="winnertold",
            constraint=models.UniqueConstraint(fields=("week", "attempt"), name="told_once_each"),
        ),
    ]
