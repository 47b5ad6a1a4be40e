"""Mailing the reminders to managers, who may not open the app between draw nights."""

from collections import defaultdict

from django.conf import settings

from lottery.accounts.models import Role
from lottery.languages import offered, speaking
from lottery.outbox.mail import send_later
from lottery.sweeps import carrying_on
from lottery.web.address import public_url
from lottery.weeks.models import Lottery
from lottery.weeks.reach import staff_of
from office.reports.reminders import reminders


def remind_managers() -> None:
    """Each reminder goes out once for each week of the lottery in which it holds."""
    if not settings.MAIL_CONFIGURED:
        return
    for lottery in Lottery.objects.filter(organisation__is_demo=False, practice_of=None):
        with carrying_on("Reminding the managers of lottery", lottery.pk):
            _remind(lottery)


def _remind(lottery: Lottery) -> None:
    managers = staff_of(lottery).filter(role=Role.MANAGER)
    readers = defaultdict(list)
    for user_id, address, chosen in managers.values_list("user", "user__email", "user__language"):
        readers[offered(chosen, lottery.locale)].append((user_id, address))
    for language, people in readers.items():
        with speaking(language):
            _write(lottery, people)


def _write(lottery: Lottery, people: list[tuple[int, str]]) -> None:
    for reminder in reminders(lottery):
        occasion = f"reminder {lottery.pk} {reminder.code} {lottery.weeks.count()}"
        for user_id, address in people:
            send_later(
                organisation=lottery.organisation,
                recipient=address,
                subject=f"{lottery.name}: {reminder.detail}",
                text=f"{reminder.detail}\n\n{public_url(reminder.path)}\n",
                dedupe_key=f"{occasion} {user_id}",
            )
