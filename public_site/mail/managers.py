"""Telling managers that the schedule has stopped for something, or a card payment gone wrong."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from draws.schedule.waiting import held_up_by
from lottery.accounts.models import Role, User
from lottery.activity.models import Activity
from lottery.outbox.mail import send_later
from lottery.web.address import public_url
from lottery.weeks.reach import staff_of
from lottery.wording.reading import said
from tickets.buyers.mail import in_language


def managers(action: Activity) -> QuerySet[User]:
    assert action.lottery
    members = staff_of(action.lottery).filter(role=Role.MANAGER)
    return User.objects.filter(pk__in=members.values("user"))


def tell_of_wait(action: Activity, manager: User) -> None:
    """As things stand now, so nothing is sent if it has been dealt with."""
    assert action.lottery and action.week
    lottery, week = action.lottery, action.lottery.week(action.week)
    with in_language(manager.language, lottery):
        causes = [item.detail for item in held_up_by(week)]
        if not (causes or week.waiting_for) or not manager.email:
            return
        paragraphs = [
            *(causes or [week.waiting_for]),
            _("It goes on by itself once this is dealt with."),
            public_url(reverse("night", args=[lottery.slug])),
        ]
        send_later(
            organisation=lottery.organisation,
            recipient=manager.email,
            subject=_("%(lottery)s: week %(week)d's draw is waiting for you")
            % {"lottery": lottery.name, "week": week.number},
            text="\n\n".join(paragraphs) + "\n",
        )


def tell_of_card(action: Activity, manager: User) -> None:
    """Of what Stripe reported, and not of what a manager did about it."""
    assert action.lottery
    lottery = action.lottery
    if manager.email and action.user_id is None:
        with in_language(manager.language, lottery):
            page = public_url(reverse("card-payments", args=[lottery.slug]))
            send_later(
                organisation=lottery.organisation,
                recipient=manager.email,
                subject=_("%s: news of a card payment") % lottery.name,
                text=f"{said(action, lottery)}\n\n{page}\n",
            )
