from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lottery", "0013_backup_key"),
    ]

    operations = [
        migrations.AddField(
            model_name="organisation",
            name="verifier_url",
            field=models.CharField(db_default="", default="", max_length=300),
        ),
    ]
