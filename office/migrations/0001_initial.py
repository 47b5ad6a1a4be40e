"""The tables were made by draws/. A trigger's name depends on its app, so those are replaced."""

import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import lottery.clock


class Migration(migrations.Migration):
    dependencies = [
        ("draws", "0002_hand_over_models"),
        ("lottery", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="AuditResult",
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
                    options={"db_table": "draws_auditresult"},
                ),
                migrations.CreateModel(
                    name="Entry",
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
                                to="office.entry",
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
                    options={"db_table": "draws_entry"},
                ),
                migrations.CreateModel(
                    name="Licence",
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
                    options={"db_table": "draws_licence"},
                ),
                migrations.CreateModel(
                    name="Reconciliation",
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
                    options={"db_table": "draws_reconciliation"},
                ),
                migrations.CreateModel(
                    name="Report",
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
                    options={"db_table": "draws_report"},
                ),
                migrations.CreateModel(
                    name="Restoration",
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
                    options={"db_table": "draws_restoration"},
                ),
                migrations.CreateModel(
                    name="Retention",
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
                    options={"db_table": "draws_retention"},
                ),
                migrations.AddConstraint(
                    model_name="report",
                    constraint=models.UniqueConstraint(
                        fields=("lottery", "number"), name="one_report_per_number"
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
            ]
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="5fe7b811c31687f641abf59812ef7fa338e096be",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_1bb74",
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
                    hash="36078ee3343295bc59301f716436e6705c4882d4",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_24c07",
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
                    hash="511e5ab2fa84014b83b913578cc9bfd8e20b367d",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_0c3a1",
                    table="draws_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reconciliation",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="32df2638371c6483e7a097846f553f943ac3ba03",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_776f1",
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
                    hash="13ff5e6c55e456afa53625c2b242997cde476c26",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_faf03",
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
                    hash="fbb65303bf53e2922d4e41c2669d3fbf31cfb0ed",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_e540a",
                    table="draws_reconciliation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="report",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="f5090f79dee98bc1fd0f5c18b73fd1199122d423",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_10822",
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
                    hash="9d16c3c1559029644be542aa2f2182d31283e89f",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_ba473",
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
                    hash="1c1db1205853c8d886d74694972fbfd9f42ca890",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_a75d4",
                    table="draws_report",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.RunSQL(
            "DROP FUNCTION IF EXISTS pgtrigger_keep_rows_5fdd8, pgtrigger_keep_table_60bd1, pgtrigger_checksum_60866, pgtrigger_keep_rows_66f27, pgtrigger_keep_table_bc274, pgtrigger_checksum_a781b, pgtrigger_keep_rows_aec9f, pgtrigger_keep_table_3f3cf, pgtrigger_checksum_e93f5 CASCADE"
        ),
    ]
