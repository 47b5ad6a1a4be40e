import django.contrib.postgres.constraints
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import lottery.clock
import tickets.sales.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("lottery", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Buyer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="", max_length=100)),
                ("contact", models.CharField(default="", max_length=200)),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("language", models.CharField(default="", max_length=8)),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fields=["keys"], name="buyers_by_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="CashUp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("week", models.PositiveIntegerField()),
                ("through", models.BigIntegerField()),
                ("takings", models.BigIntegerField()),
                ("float_given", models.BigIntegerField(default=0)),
                ("card", models.BigIntegerField(default=0)),
                ("counted", models.BigIntegerField()),
                ("note", models.CharField(default="", max_length=500)),
                ("counted_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("signed_at", models.DateTimeField(null=True)),
                ("undone", models.BooleanField(default=False)),
                (
                    "counted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cash_ups",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "seller",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "signed_by",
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
            name="Deposit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("week", models.PositiveIntegerField()),
                ("amount", models.BigIntegerField()),
                ("day", models.DateField()),
                ("reference", models.CharField(default="", max_length=100)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("undone", models.BooleanField(default=False)),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deposits",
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
            name="Exclusion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="", max_length=100)),
                ("contact", models.CharField(max_length=200)),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("since", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("until", models.DateTimeField()),
                ("is_confirmed", models.BooleanField(default=False)),
                ("token", models.CharField(max_length=32, unique=True)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="exclusions",
                        to="lottery.organisation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reference", models.CharField(max_length=8, unique=True)),
                ("token", models.CharField(max_length=32, unique=True)),
                ("bundle", models.PositiveIntegerField()),
                ("quantity", models.PositiveIntegerField()),
                ("amount", models.BigIntegerField()),
                ("envelope", models.PositiveSmallIntegerField(null=True)),
                (
                    "pay_by",
                    models.CharField(
                        choices=[("transfer", "Bank transfer"), ("bar", "At the bar")],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for payment"),
                            ("paid", "Tickets issued"),
                            ("expired", "Expired"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("may_move", models.BooleanField(default=False)),
                ("is_queued", models.BooleanField(default=False)),
                ("placed_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "buyer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="order",
                        to="tickets.buyer",
                    ),
                ),
                (
                    "lottery",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="lottery.week",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OrderTerms",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("transfer_to", models.CharField(default="", max_length=500)),
                ("at_bar", models.BooleanField(default=True)),
                ("week_limit", models.BigIntegerField(null=True)),
                ("month_limit", models.BigIntegerField(null=True)),
                (
                    "lottery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="order_terms",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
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
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("payment_id", models.CharField(default="", max_length=100)),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="tickets.order",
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
                        db_index=False,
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
            name="Roll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("series", models.CharField(max_length=60)),
                ("name", models.CharField(max_length=130)),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                ("digits", models.PositiveSmallIntegerField(default=1)),
                ("on_sale", models.BooleanField(default=False)),
                ("removed", models.BooleanField(default=False)),
                ("registered_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "lottery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rolls",
                        to="lottery.lottery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Issue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                ("issued_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("is_out", models.BooleanField(default=True)),
                (
                    "seller",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="roll_issues",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.week",
                    ),
                ),
                (
                    "roll",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="issues",
                        to="tickets.roll",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sale",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("series", models.CharField(max_length=60)),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                ("digits", models.PositiveSmallIntegerField(default=1)),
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
                        default="cash",
                        max_length=10,
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("till", "Till"),
                            ("roll", "Paper roll"),
                            ("online", "Online order"),
                        ],
                        default="till",
                        max_length=10,
                    ),
                ),
                ("envelope", models.PositiveSmallIntegerField(null=True)),
                ("token", models.CharField(max_length=32, null=True)),
                ("sold_at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("sold", "Sold"),
                            ("void", "Void"),
                            ("refunded", "Refunded"),
                            ("superseded", "Corrected"),
                        ],
                        default="sold",
                        max_length=10,
                    ),
                ),
                (
                    "buyer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sales",
                        to="tickets.buyer",
                    ),
                ),
                (
                    "lottery",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sales",
                        to="lottery.lottery",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sales",
                        to="lottery.posting",
                    ),
                ),
                (
                    "seller",
                    models.ForeignKey(
                        db_index=False,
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
                        related_name="+",
                        to="lottery.week",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Refund",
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
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "order",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="refunds",
                        to="tickets.order",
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
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sale",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="refunds",
                        to="tickets.sale",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(max_length=500)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("dismissed", models.BooleanField(default=False)),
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
                    "sale",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="flag",
                        to="tickets.sale",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("tickets", models.BigIntegerField()),
                ("takings", models.BigIntegerField()),
                ("is_declared", models.BooleanField(default=False)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("undone", models.BooleanField(default=False)),
                (
                    "cash_up",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tally",
                        to="tickets.cashup",
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tallies",
                        to="tickets.issue",
                    ),
                ),
                ("sales", models.ManyToManyField(related_name="tallies", to="tickets.sale")),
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
                        related_name="tallies",
                        to="lottery.week",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("reason", models.CharField(max_length=500)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                (
                    "posting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="withdrawals",
                        to="lottery.posting",
                    ),
                ),
                (
                    "sale",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="withdrawal",
                        to="tickets.sale",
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
            name="WriteOff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.BigIntegerField(db_default=0, editable=False)),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                (
                    "fate",
                    models.CharField(
                        choices=[("spoiled", "Spoiled"), ("lost", "Lost"), ("void", "Void")],
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(default="", max_length=500)),
                ("shift", models.BigIntegerField(default=0)),
                ("at", models.DateTimeField(db_default=lottery.clock.Clock())),
                ("restored", models.BooleanField(default=False)),
                (
                    "replacement",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replaces",
                        to="tickets.roll",
                    ),
                ),
                (
                    "roll",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="write_offs",
                        to="tickets.roll",
                    ),
                ),
                (
                    "tally",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="write_offs",
                        to="tickets.tally",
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
                (
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lottery.week",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="cashup",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("signed_by", models.F("counted_by")), _negated=True),
                    ("signed_by", None),
                    _connector="OR",
                ),
                name="signed_by_a_second_person",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="cashup",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{signed_by_id,signed_at,undone}'::text[] = to_jsonb(OLD) - '{signed_by_id,signed_at,undone}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="9d410b8e6648efb0ab3f4da5ec733b92b92dc9aa",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_dbb60",
                    table="tickets_cashup",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="cashup",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="28ae540092fb80bdb9dfbae879b54cd6e485c29a",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_f6631",
                    table="tickets_cashup",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="cashup",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."card", NEW."counted", NEW."counted_at", NEW."counted_by_id", NEW."float_given", NEW."id", NEW."lottery_id", NEW."note", NEW."seller_id", NEW."takings", NEW."through", NEW."week"), 0); RETURN NEW;',
                    hash="aefab11f246aa4fe249973cb73591b3d325099e4",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_0ced6",
                    table="tickets_cashup",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="deposit",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount__gt", 0)), name="deposit_is_positive"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="deposit",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{undone}'::text[] = to_jsonb(OLD) - '{undone}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="8203277b638fc67873cf9c90db0af84590b4cb14",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_671b1",
                    table="tickets_deposit",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="deposit",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="167cc48e20cf245408bec64c72c53e0b39484273",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_f39f7",
                    table="tickets_deposit",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="deposit",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."amount", NEW."at", NEW."day", NEW."id", NEW."lottery_id", NEW."reference", NEW."user_id", NEW."week"), 0); RETURN NEW;',
                    hash="c505399470f4e31a83f1b95e16d5bbe261d5c108",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_c6c72",
                    table="tickets_deposit",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(fields=["lottery", "status", "id"], name="orders_by_status"),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("is_queued", True)), fields=["id"], name="orders_queued"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payment",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="e82a6d910944748f294a92a05dc75ac9be8ac5c5",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_8df30",
                    table="tickets_payment",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payment",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="90cf0be32e5235c3eb796ce4ca52a1c8079ad080",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_83330",
                    table="tickets_payment",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payment",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."amount", NEW."at", NEW."id", NEW."order_id", NEW."paid_by", NEW."payment_id", NEW."posting_id", NEW."user_id"), 0); RETURN NEW;',
                    hash="77cd3215bce65a2fe6609288b5544a3bda8d5ed8",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_980f4",
                    table="tickets_payment",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="roll",
            constraint=django.contrib.postgres.constraints.ExclusionConstraint(
                condition=models.Q(("removed", False)),
                expressions=[
                    (tickets.sales.models.Numbers(), "&&"),
                    ("lottery", "="),
                    ("series", "="),
                ],
                name="rolls_never_overlap",
            ),
        ),
        migrations.AddConstraint(
            model_name="roll",
            constraint=models.CheckConstraint(
                condition=models.Q(("first__gte", 0), ("last__gte", models.F("first"))),
                name="rolls_run_upwards",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="roll",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{on_sale,removed}'::text[] = to_jsonb(OLD) - '{on_sale,removed}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="837c2ddf25dac69d88dafccc71f4caba1baee996",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_914ae",
                    table="tickets_roll",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="roll",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="70f4b80bf4bd9ed119d4d1a1407f4af10ffe027b",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_0385e",
                    table="tickets_roll",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="roll",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."digits", NEW."first", NEW."id", NEW."last", NEW."lottery_id", NEW."name", NEW."registered_at", NEW."series"), 0); RETURN NEW;',
                    hash="04b9af4ccc247c9ac938ce09259692fcf163a31e",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_e85eb",
                    table="tickets_roll",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="issue",
            constraint=django.contrib.postgres.constraints.ExclusionConstraint(
                condition=models.Q(("is_out", True)),
                expressions=[(tickets.sales.models.Numbers(), "&&"), ("roll", "=")],
                name="issues_never_overlap",
            ),
        ),
        migrations.AddConstraint(
            model_name="issue",
            constraint=models.CheckConstraint(
                condition=models.Q(("first__gte", 0), ("last__gte", models.F("first"))),
                name="issues_run_upwards",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="issue",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{is_out}'::text[] = to_jsonb(OLD) - '{is_out}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="b509f0575040ff6f675bed0d72c4cfea563074f5",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_cb9c3",
                    table="tickets_issue",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="issue",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="56952ec076d1ae3ae7f388ae04cb97ac447a1199",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_98514",
                    table="tickets_issue",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="issue",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."first", NEW."id", NEW."issued_at", NEW."last", NEW."roll_id", NEW."seller_id", NEW."week_id"), 0); RETURN NEW;',
                    hash="7f825cd036323ff22bb1bd1f9147b6dccffe15b0",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_28499",
                    table="tickets_issue",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="sale",
            constraint=django.contrib.postgres.constraints.ExclusionConstraint(
                condition=models.Q(("status", "superseded"), _negated=True),
                expressions=[
                    (tickets.sales.models.Numbers(), "&&"),
                    ("lottery", "="),
                    ("series", "="),
                ],
                name="no_ticket_twice",
            ),
        ),
        migrations.AddConstraint(
            model_name="sale",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "superseded"), _negated=True),
                fields=("token",),
                name="one_sale_per_link",
            ),
        ),
        migrations.AddConstraint(
            model_name="sale",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("amount__gte", 0), ("first__gte", 0), ("last__gte", models.F("first"))
                ),
                name="sale_makes_sense",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sale",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{status}'::text[] = to_jsonb(OLD) - '{status}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="fa677c3ea7322483bd18a540db7c28a2fac19e57",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_42e1f",
                    table="tickets_sale",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sale",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="085095f0bb1225eb10c8b6e02edc29fa6272258f",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_44f3e",
                    table="tickets_sale",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sale",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."amount", NEW."buyer_id", NEW."channel", NEW."digits", NEW."envelope", NEW."first", NEW."id", NEW."last", NEW."lottery_id", NEW."paid_by", NEW."posting_id", NEW."seller_id", NEW."series", NEW."sold_at", NEW."token", NEW."week_id"), 0); RETURN NEW;',
                    hash="402fe8691191a3ffc093f7543076bece05906a7f",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_3120f",
                    table="tickets_sale",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="refund",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("amount__gt", 0), models.Q(("order", None), ("sale", None), _connector="XOR")
                ),
                name="refund_makes_sense",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="refund",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="a46aaed970ec0fcf88328eb164e703c1639d8d98",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_2a506",
                    table="tickets_refund",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="refund",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="a26bf863a0592b28b4c82cadba35207812e58e7c",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_a8431",
                    table="tickets_refund",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="refund",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."amount", NEW."at", NEW."id", NEW."order_id", NEW."paid_by", NEW."posting_id", NEW."sale_id", NEW."user_id"), 0); RETURN NEW;',
                    hash="45f258a335449d903d2a28363ad7007909eaebc7",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_bd380",
                    table="tickets_refund",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="tally",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{undone}'::text[] = to_jsonb(OLD) - '{undone}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="e001d073b24b5cc46273f56a4661f556b1632684",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_5861e",
                    table="tickets_tally",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="tally",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="d40e5f1390e272920202d81f2a153eab6933b00b",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_16b15",
                    table="tickets_tally",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="tally",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."cash_up_id", NEW."id", NEW."is_declared", NEW."issue_id", NEW."takings", NEW."tickets", NEW."user_id", NEW."week_id"), 0); RETURN NEW;',
                    hash="c29bf7faa28f707870b9e1c5e7387b795bb75338",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_2c362",
                    table="tickets_tally",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="withdrawal",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="f2ca2e5d06e14aadbac1c39c21b852c3d5f26356",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_bbddd",
                    table="tickets_withdrawal",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="withdrawal",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="bcff529cf2e8f2f60c17bd7e7b2d39a610925b6d",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_69541",
                    table="tickets_withdrawal",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="withdrawal",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."id", NEW."posting_id", NEW."reason", NEW."sale_id", NEW."user_id"), 0); RETURN NEW;',
                    hash="57c738da966f674a0b604b1da5b68a448c122105",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_95173",
                    table="tickets_withdrawal",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="writeoff",
            constraint=django.contrib.postgres.constraints.ExclusionConstraint(
                condition=models.Q(("restored", False)),
                expressions=[(tickets.sales.models.Numbers(), "&&"), ("roll", "=")],
                name="write_offs_never_overlap",
            ),
        ),
        migrations.AddConstraint(
            model_name="writeoff",
            constraint=models.CheckConstraint(
                condition=models.Q(("first__gte", 0), ("last__gte", models.F("first"))),
                name="write_offs_run_upwards",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="writeoff",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_rows",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - '{restored}'::text[] = to_jsonb(OLD) - '{restored}'::text[] THEN RETURN NEW; END IF; RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="d6125f2f1167b2c8b01532ccd8353835132f638a",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_keep_rows_3e7d2",
                    table="tickets_writeoff",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="writeoff",
            trigger=pgtrigger.compiler.Trigger(
                name="keep_table",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% on % would rewrite history', TG_OP, TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';",
                    hash="328408a47210e2269f30a831eb222456c4182c99",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_keep_table_43582",
                    table="tickets_writeoff",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="writeoff",
            trigger=pgtrigger.compiler.Trigger(
                name="checksum",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func='NEW.checksum := hash_record_extended(ROW(NEW."at", NEW."fate", NEW."first", NEW."id", NEW."last", NEW."reason", NEW."replacement_id", NEW."roll_id", NEW."shift", NEW."tally_id", NEW."user_id", NEW."week_id"), 0); RETURN NEW;',
                    hash="f9f2bac32148ca25713d0c300fcbd1ddb1d7f590",
                    operation="INSERT",
                    pgid="pgtrigger_checksum_b152a",
                    table="tickets_writeoff",
                    when="BEFORE",
                ),
            ),
        ),
    ]
