from collections import Counter
from typing import Any

from django.db import migrations

from lottery.money import allocate


def find_who_staked_each_pot(apps: Any, schema_editor: Any) -> None:
    """Follows each table's games, as games/tables/shares.py does from now on."""
    for table in apps.get_model("games", "Table").objects.filter(rules_data__stake__gt=0):
        pot: list[dict[str, Any]] = []
        for game in table.games.filter(is_finished=True).order_by("number"):
            results = list(game.results.order_by("pk"))
            weights = Counter({share["name"]: share["amount"] for share in pot})
            weights.update({result.name: -result.net for result in results if result.net < 0})
            left = game.setup["carried"] - sum(result.net for result in results)
            parts = allocate(left, list(weights.values())) if left else []
            game.pot_before_data = pot
            game.pot_after_data = pot = [
                {"person": f"name:{name.casefold()}", "name": name, "amount": part, "game": game.pk}
                for name, part in zip(weights, parts, strict=False)
                if part
            ]
            game.save(update_fields=["pot_before_data", "pot_after_data"])
        table.pot_data = pot
        table.save(update_fields=["pot_data"])


class Migration(migrations.Migration):
    dependencies = [("games", "0003_seats_pots_and_knockouts")]

    operations = [migrations.RunPython(find_who_staked_each_pot, migrations.RunPython.noop)]
