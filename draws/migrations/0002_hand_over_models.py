"""These models move to office/ and public_site/. Their tables stay as they are."""

from django.db import migrations

MOVED = [
    "AuditResult",
    "Entry",
    "Licence",
    "Reconciliation",
    "Report",
    "Restoration",
    "Retention",
    "Subscription",
    "WinnerTold",
]


class Migration(migrations.Migration):
    dependencies = [("draws", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel(name) for name in MOVED]
        )
    ]
