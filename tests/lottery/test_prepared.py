from django.db import connection

from tickets.sales.models import Sale


def test_a_plan_made_for_small_tables_still_uses_their_indexes(game):
    game.sell()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE tickets_sale")
    assert "Seq Scan" not in Sale.objects.filter(pk=1).explain()
