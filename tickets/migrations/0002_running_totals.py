import django.contrib.postgres.indexes
import django.db.models.functions.comparison
import django.db.models.functions.text
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models

FILL = """
    INSERT INTO lottery_total (lottery_id, name, owner, since, amount)
    SELECT lottery_id, name, owner, since, sum(amount) FROM (
    SELECT lottery_id, name, coalesce(sale.seller_id, 0),
        (
    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up
    WHERE cash_up.lottery_id = sale.lottery_id AND coalesce(cash_up.seller_id, 0) = coalesce(sale.seller_id, 0)
        AND through < posting_id
), amount
    FROM tickets_sale sale, unnest(CASE
        WHEN paid_by = 'card' AND status = 'sold' THEN ARRAY['card']
        WHEN paid_by = 'cash' AND channel <> 'online' THEN
            ARRAY[CASE channel WHEN 'till' THEN 'till' ELSE 'paper' END]
            || CASE status WHEN 'void' THEN ARRAY['voids'] END
    END) name
    WHERE sale.seller_id IS NOT NULL OR channel = 'roll'
    UNION ALL
    SELECT lottery_id, 'credit', buyer_id, 0, -amount FROM tickets_sale sale
    WHERE channel = 'online' AND status = 'sold' AND buyer_id IS NOT NULL
    UNION ALL
    SELECT lottery_id, 'orders', user_id,
        (
    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up
    WHERE cash_up.lottery_id = bought.lottery_id AND coalesce(cash_up.seller_id, 0) = user_id
        AND through < posting_id
), payment.amount
    FROM tickets_payment payment JOIN tickets_order bought ON bought.id = order_id
    WHERE paid_by = 'cash' AND user_id IS NOT NULL
    UNION ALL
    SELECT lottery_id, 'credit', buyer_id, 0, payment.amount
    FROM tickets_payment payment JOIN tickets_order bought ON bought.id = order_id
    UNION ALL
    SELECT lottery_id, 'credit', buyer_id, 0, -refund.amount
    FROM tickets_refund refund JOIN tickets_order bought ON bought.id = order_id
    ) parts (lottery_id, name, owner, since, amount)
    GROUP BY 1, 2, 3, 4 HAVING sum(amount) <> 0
"""
EMPTY = (
    "DELETE FROM lottery_total WHERE name IN ('till', 'paper', 'orders', 'voids', 'card', 'credit')"
)


class Migration(migrations.Migration):
    dependencies = [
        ("lottery", "0005_running_totals"),
        ("tickets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        TrigramExtension(),
        migrations.AddIndex(
            model_name="buyer",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("name"), "gin_trgm_ops"
                ),
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("contact"), "gin_trgm_ops"
                ),
                name="buyers_by_text",
            ),
        ),
        # With fewer samples PostgreSQL takes some rare names for common, and reads every sale.
        migrations.RunSQL(
            [f"ALTER INDEX buyers_by_text ALTER COLUMN {n} SET STATISTICS 1000" for n in (1, 2)],
            migrations.RunSQL.noop,
        ),
        migrations.AddIndex(
            model_name="cashup",
            index=models.Index(
                models.F("lottery"),
                django.db.models.functions.comparison.Coalesce("seller", 0),
                models.F("through"),
                name="cash_ups_in_turn",
            ),
        ),
        migrations.AddIndex(
            model_name="sale",
            index=models.Index(fields=["seller", "id"], name="sales_by_seller"),
        ),
        migrations.AddIndex(
            model_name="sale",
            index=models.Index(fields=["week", "id"], name="sales_by_week"),
        ),
        migrations.AlterField(
            model_name="sale",
            name="week",
            field=models.ForeignKey(
                db_index=False, on_delete=models.PROTECT, related_name="+", to="lottery.week"
            ),
        ),
        migrations.AddIndex(
            model_name="sale",
            index=models.Index(
                condition=models.Q(("status", "sold"), _negated=True),
                fields=["lottery", "status", "id"],
                name="sales_withdrawn",
            ),
        ),
        migrations.AddIndex(
            model_name="sale",
            index=models.Index(
                condition=models.Q(("series", "E"), _negated=True),
                fields=["lottery", "series", "last"],
                name="sales_on_paper",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="payment",
            trigger=pgtrigger.compiler.Trigger(
                name="adds_up",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE emptied bigint[];",
                    func="\n    WITH changed AS (\n        INSERT INTO lottery_total AS total (lottery_id, name, owner, since, amount)\n        SELECT lottery_id, name, owner, since, sum(amount)\n        FROM (\n    SELECT lottery_id, 'orders', user_id,\n        (\n    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up\n    WHERE cash_up.lottery_id = bought.lottery_id AND coalesce(cash_up.seller_id, 0) = user_id\n        AND through < posting_id\n), payment.amount\n    FROM added payment JOIN tickets_order bought ON bought.id = order_id\n    WHERE paid_by = 'cash' AND user_id IS NOT NULL\n    UNION ALL\n    SELECT lottery_id, 'credit', buyer_id, 0, payment.amount\n    FROM added payment JOIN tickets_order bought ON bought.id = order_id\n) parts (lottery_id, name, owner, since, amount) GROUP BY 1, 2, 3, 4\n        ON CONFLICT (lottery_id, name, owner, since)\n            DO UPDATE SET amount = total.amount + excluded.amount\n        RETURNING id, amount\n    ) SELECT array_agg(id) INTO emptied FROM changed WHERE amount = 0;\n    IF emptied IS NOT NULL THEN DELETE FROM lottery_total WHERE id = ANY(emptied); END IF;\n    RETURN NULL;\n",
                    hash="f7264e2e04c885261966bd531f27d957c4534661",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_adds_up_137d5",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="tickets_payment",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="refund",
            trigger=pgtrigger.compiler.Trigger(
                name="adds_up",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE emptied bigint[];",
                    func="\n    WITH changed AS (\n        INSERT INTO lottery_total AS total (lottery_id, name, owner, since, amount)\n        SELECT lottery_id, name, owner, since, sum(amount)\n        FROM (\n    SELECT lottery_id, 'credit', buyer_id, 0, -refund.amount\n    FROM added refund JOIN tickets_order bought ON bought.id = order_id\n) parts (lottery_id, name, owner, since, amount) GROUP BY 1, 2, 3, 4\n        ON CONFLICT (lottery_id, name, owner, since)\n            DO UPDATE SET amount = total.amount + excluded.amount\n        RETURNING id, amount\n    ) SELECT array_agg(id) INTO emptied FROM changed WHERE amount = 0;\n    IF emptied IS NOT NULL THEN DELETE FROM lottery_total WHERE id = ANY(emptied); END IF;\n    RETURN NULL;\n",
                    hash="59786731cbce113917651b3bca2bfcf4144120d9",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_adds_up_1defe",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="tickets_refund",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sale",
            trigger=pgtrigger.compiler.Trigger(
                name="adds_up",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE emptied bigint[];",
                    func="\n    WITH changed AS (\n        INSERT INTO lottery_total AS total (lottery_id, name, owner, since, amount)\n        SELECT lottery_id, name, owner, since, sum(amount)\n        FROM (\n    SELECT lottery_id, name, coalesce(sale.seller_id, 0),\n        (\n    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up\n    WHERE cash_up.lottery_id = sale.lottery_id AND coalesce(cash_up.seller_id, 0) = coalesce(sale.seller_id, 0)\n        AND through < posting_id\n), amount\n    FROM added sale, unnest(CASE\n        WHEN paid_by = 'card' AND status = 'sold' THEN ARRAY['card']\n        WHEN paid_by = 'cash' AND channel <> 'online' THEN\n            ARRAY[CASE channel WHEN 'till' THEN 'till' ELSE 'paper' END]\n            || CASE status WHEN 'void' THEN ARRAY['voids'] END\n    END) name\n    WHERE sale.seller_id IS NOT NULL OR channel = 'roll'\n    UNION ALL\n    SELECT lottery_id, 'credit', buyer_id, 0, -amount FROM added sale\n    WHERE channel = 'online' AND status = 'sold' AND buyer_id IS NOT NULL\n) parts (lottery_id, name, owner, since, amount) GROUP BY 1, 2, 3, 4\n        ON CONFLICT (lottery_id, name, owner, since)\n            DO UPDATE SET amount = total.amount + excluded.amount\n        RETURNING id, amount\n    ) SELECT array_agg(id) INTO emptied FROM changed WHERE amount = 0;\n    IF emptied IS NOT NULL THEN DELETE FROM lottery_total WHERE id = ANY(emptied); END IF;\n    RETURN NULL;\n",
                    hash="06df8b819a3d597d4484d9069b238a2530499d3e",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_adds_up_39083",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="tickets_sale",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sale",
            trigger=pgtrigger.compiler.Trigger(
                name="adds_up_again",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE emptied bigint[];",
                    func="\n    WITH changed AS (\n        INSERT INTO lottery_total AS total (lottery_id, name, owner, since, amount)\n        SELECT lottery_id, name, owner, since, sum(amount)\n        FROM (\n    SELECT lottery_id, name, coalesce(sale.seller_id, 0),\n        (\n    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up\n    WHERE cash_up.lottery_id = sale.lottery_id AND coalesce(cash_up.seller_id, 0) = coalesce(sale.seller_id, 0)\n        AND through < posting_id\n), amount\n    FROM added sale, unnest(CASE\n        WHEN paid_by = 'card' AND status = 'sold' THEN ARRAY['card']\n        WHEN paid_by = 'cash' AND channel <> 'online' THEN\n            ARRAY[CASE channel WHEN 'till' THEN 'till' ELSE 'paper' END]\n            || CASE status WHEN 'void' THEN ARRAY['voids'] END\n    END) name\n    WHERE sale.seller_id IS NOT NULL OR channel = 'roll'\n    UNION ALL\n    SELECT lottery_id, 'credit', buyer_id, 0, -amount FROM added sale\n    WHERE channel = 'online' AND status = 'sold' AND buyer_id IS NOT NULL\n UNION ALL \n        SELECT lottery_id, name, owner, since, -amount\n        FROM (\n    SELECT lottery_id, name, coalesce(sale.seller_id, 0),\n        (\n    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up\n    WHERE cash_up.lottery_id = sale.lottery_id AND coalesce(cash_up.seller_id, 0) = coalesce(sale.seller_id, 0)\n        AND through < posting_id\n), amount\n    FROM removed sale, unnest(CASE\n        WHEN paid_by = 'card' AND status = 'sold' THEN ARRAY['card']\n        WHEN paid_by = 'cash' AND channel <> 'online' THEN\n            ARRAY[CASE channel WHEN 'till' THEN 'till' ELSE 'paper' END]\n            || CASE status WHEN 'void' THEN ARRAY['voids'] END\n    END) name\n    WHERE sale.seller_id IS NOT NULL OR channel = 'roll'\n    UNION ALL\n    SELECT lottery_id, 'credit', buyer_id, 0, -amount FROM removed sale\n    WHERE channel = 'online' AND status = 'sold' AND buyer_id IS NOT NULL\n) parts (lottery_id, name, owner, since, amount)\n    ) parts (lottery_id, name, owner, since, amount) GROUP BY 1, 2, 3, 4\n        ON CONFLICT (lottery_id, name, owner, since)\n            DO UPDATE SET amount = total.amount + excluded.amount\n        RETURNING id, amount\n    ) SELECT array_agg(id) INTO emptied FROM changed WHERE amount = 0;\n    IF emptied IS NOT NULL THEN DELETE FROM lottery_total WHERE id = ANY(emptied); END IF;\n    RETURN NULL;\n",
                    hash="c805537374cb6ac7d01984279aeddeb08f6d51f5",
                    level="STATEMENT",
                    operation="UPDATE",
                    pgid="pgtrigger_adds_up_again_78f66",
                    referencing="REFERENCING OLD TABLE AS removed  NEW TABLE AS added ",
                    table="tickets_sale",
                    when="AFTER",
                ),
            ),
        ),
        # Or PostgreSQL expects one ticket to be in a hundredth of all sales, and reads every buyer.
        migrations.RunSQL(
            "CREATE STATISTICS sale_numbers ON (int8range(first, last, '[]')) FROM tickets_sale",
            "DROP STATISTICS sale_numbers",
        ),
        migrations.RunSQL(FILL, EMPTY),
        migrations.RunSQL("ANALYZE tickets_buyer, tickets_sale", migrations.RunSQL.noop),
    ]
