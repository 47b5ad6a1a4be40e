"""Both tables are unlogged, which keeps them out of every backup and of PostgreSQL's own log."""

from django.contrib.postgres.fields import ArrayField
from django.db import models


class Export(models.Model):
    """A long file that a request is waiting for."""

    # Not a foreign key, whose check would wait for the lottery's lock.
    slug = models.TextField()
    # With no table, it is the full export.
    table = models.TextField()
    query = models.TextField()
    extension = models.TextField()
    language = models.TextField()
    # The asker's, if they are limited to chosen lotteries.
    reach = ArrayField(models.BigIntegerField(), null=True)
    is_ready = models.BooleanField(default=False)


class ExportPiece(models.Model):
    export = models.ForeignKey(Export, models.CASCADE, related_name="pieces")
    content = models.BinaryField()
