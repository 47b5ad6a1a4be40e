from django.db import models

from lottery.clock import Clock
from lottery.weeks.models import Lottery


class RestorationQuerySet(models.QuerySet["Restoration"]):
    def unfinished(self) -> "RestorationQuerySet":
        return self.filter(finished_at=None)


class Restoration(models.Model):
    """The lottery came back from a backup, and waits to be told what has happened since."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="restorations")
    backed_up_at = models.DateTimeField()
    restored_at = models.DateTimeField(db_default=Clock())
    # Why it was suspended in the backup, if it was. It goes back to that afterwards.
    earlier_suspension = models.CharField(max_length=500, default="")
    finished_at = models.DateTimeField(null=True)

    objects = RestorationQuerySet.as_manager()

    class Meta:
        db_table = "draws_restoration"
        constraints = [
            models.UniqueConstraint(
                fields=["lottery"], condition=models.Q(finished_at=None), name="one_restoration"
            )
        ]
