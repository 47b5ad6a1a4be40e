"""Puts markup into everything that people have typed, wherever it is stored."""

import re

from django.apps import apps
from django.db import connection, models

# Long enough that no random token on a page spells it.
WORD = "zqxjkv"
# It would end an attribute in either kind of quotes, and start an element.
MARK = f"'\"><{WORD}>"
ODD_TEXT = ["", "-1", "0", "9" * 30, "1e999", "NaN", "0001-01-01", "9999-12-31", "²", "x" * 900]

_TYPED = re.compile(
    r"(\w+_)?(name|reason|note|memo|summary|contact|reference|place|proxy|keeper|subject"
    r"|description|title|payee|help_line|licence_number|age_proof|because|witnesses)"
)


def our_models():
    return [m for m in apps.get_models() if not m.__module__.startswith("django")]


def mark_all_text():
    """Call it in a transaction that is rolled back: it writes past the triggers."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        for model in our_models():
            for field in model._meta.concrete_fields:
                if _TYPED.fullmatch(field.name) and (change := _marking(field)):
                    cursor.execute(f"UPDATE {model._meta.db_table} SET {change}", [MARK])
        cursor.execute("SET LOCAL session_replication_role = origin")


def _marking(field):
    column = f'"{field.column}"'
    if field.choices or field.primary_key:
        return None
    if isinstance(field, models.CharField | models.TextField):
        room = (field.max_length or 10_000) - len(MARK)
        return f"{column} = left({column}, {room}) || %s WHERE {column} <> ''" if room > 0 else None
    if hasattr(field, "base_field"):
        return f"{column}[1] = %s WHERE cardinality({column}) > 0"
    return None
