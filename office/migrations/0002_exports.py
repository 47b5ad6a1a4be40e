import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("office", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.TextField()),
                ("table", models.TextField()),
                ("query", models.TextField()),
                ("extension", models.TextField()),
                ("language", models.TextField()),
                ("is_ready", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ExportPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content", models.BinaryField()),
                (
                    "export",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="office.export",
                    ),
                ),
            ],
        ),
        migrations.RunSQL(
            "ALTER TABLE office_exportpiece SET UNLOGGED; ALTER TABLE office_export SET UNLOGGED",
            migrations.RunSQL.noop,
        ),
    ]
