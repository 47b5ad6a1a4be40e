from django.db import models


class Pulse(models.Model):
    """When a background job last worked, and why it has failed since, for every machine to see."""

    name = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField(null=True)
    problem = models.TextField(default="")
    # For backups: how many weeks had been settled, so that a newer draw is noticed.
    weeks_settled = models.PositiveIntegerField(default=0)
    # And the id of the log's newest row, so that money handled since is noticed.
    last_action = models.BigIntegerField(default=0, db_default=0)


class Setting(models.Model):
    """What the operator saved, under its name in the environment. A secret's text is encrypted."""

    # This row only ever waits. It stands for the organisations' Stripe keys.
    CARDS = "cards"

    name = models.CharField(max_length=60, primary_key=True)
    text = models.TextField()
    # It came from a backup, and does nothing until the operator says that it suits this computer.
    is_waiting = models.BooleanField(default=False)


class BackupKey(models.Model):
    """The one row that exists while backups are encrypted. Nothing in it can open one."""

    recipient = models.TextField(primary_key=True)
    # The key's secret half, under the passphrase.
    wrapped = models.TextField()
