from django.db import connection
from django.db.models import F

from lottery.prepared import Query, given, plan_for_growth
from tickets.sales.models import Sale


def test_only_a_rush_plans_small_tables_as_if_they_had_grown(game):
    with connection.cursor() as cursor:
        # Rewritten, since the dead rows of earlier tests would make it a large table.
        cursor.execute("CLUSTER tickets_sale USING tickets_sale_pkey")
        game.sell()
        cursor.execute("ANALYZE tickets_sale")
    assert "Seq Scan" in Sale.objects.filter(pk=1).explain()
    plan_for_growth(connection)
    assert "Seq Scan" not in Sale.objects.filter(pk=1).explain()


def test_a_prepared_query_gives_what_its_queryset_would(game, django_assert_num_queries):
    game.sell(name="Sample 100% O'Hara")
    game.sell()

    def sales(slug):
        rows = Sale.objects.filter(lottery__slug=slug).exclude(buyer__name__contains="50% 'off'")
        return rows.annotate(size=F("last") - F("first") + 1).order_by("-pk")

    def facts(sale):
        return sale.pk, sale.size, sale.buyer and sale.buyer.name, sale.week.rule_set.text

    query = Query(lambda: sales(given("slug")), "buyer", "week", "week__rule_set", extras=["size"])
    expected = list(map(facts, sales(game.slug)))
    with django_assert_num_queries(2):
        assert list(map(facts, query.all(slug=game.slug))) == expected
        assert query.first(slug="' OR true --") is None
    assert len(expected) == 2
