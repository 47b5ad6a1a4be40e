from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Purpose, Role
from lottery.live.response import LiveResponse
from lottery.people import till_passes
from lottery.people.links import find_link
from lottery.people.members import remove_member
from lottery.people.pages.forms import NameForm
from lottery.web.address import public_reach
from lottery.web.doubts import is_sure
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, errors_on, page, posted_number
from lottery.weeks.reach import staff_of

# This cookie only spares a question. It lets nobody in.
LAST_VOLUNTEER = "last_volunteer"


@page(Role.MANAGER)
def volunteers(request: PageRequest) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    if request.method == "POST":
        if user_id := posted_number(request, "remove"):
            remove_member(organisation=request.organisation, user_id=user_id, by=by)
            messages.success(request, _("They can no longer sell."))
        elif "withdraw" in request.POST:
            till_passes.withdraw_till_pass(lottery=lottery, by=by)
        else:
            moving = posted_number(request, "move")
            issued = till_passes.issue_till_pass(lottery=lottery, by=by, volunteer=moving)
            # Only this browser can show the code again: the database has just its hash.
            request.session["till_pass"] = {"id": issued.link.pk, "url": issued.url}
        return redirect(request.path)
    link = till_passes.open_passes(lottery).first()
    mine = request.session.get("till_pass")
    context = {
        "link": link,
        "meant": link and till_passes.meant_for(link),
        "url": mine["url"] if link and mine and mine["id"] == link.pk else None,
        "volunteers": till_passes.volunteers_of(lottery),
        "reach": public_reach(),
    }
    return render(request, "lottery/people/volunteers.html", context)


@page(Role.MANAGER)
def live(request: PageRequest) -> LiveResponse:
    """Only a count: a stream that is already open would outlast its manager's removal."""
    lottery = request.lottery
    return LiveResponse(
        till_passes.topic(lottery), lambda: {"selling": till_passes.volunteers_of(lottery).count()}
    )


@never_cache
@page("anyone")
def till_pass(request: PageRequest, secret: str) -> HttpResponse:
    link = find_link(Purpose.TILL, secret)
    assert link.lottery
    request.lottery, request.organisation = link.lottery, link.lottery.organisation
    till = reverse("till", args=[link.lottery.slug])
    member = staff_of(link.lottery).filter(user__pk=request.user.pk).first()
    if member and Actor.of(member).can(Role.SELLER):
        return redirect(till)
    form, meant = NameForm(posted(request)), till_passes.meant_for(link)
    if meant:
        del form.fields["name"]
    if form.is_valid():
        name = form.cleaned_data.get("name", "")
        with errors_on(form):
            if meant or is_sure(form, _namesake(request, name)):
                return _onto_the_till(request, till_passes.join_till(link=link, name=name), till)
    return render(request, "lottery/people/till_pass.html", {"form": form, "meant": meant})


def _namesake(request: PageRequest, name: str) -> Iterator[str]:
    """A name that has sold before is questioned, unless it was on this phone."""
    known = till_passes.known_volunteer(request.lottery, name)
    if not known or till_passes.at_work(request.organisation).filter(user=known).exists():
        return
    if request.get_signed_cookie(LAST_VOLUNTEER, None) != str(known.pk):
        doubt = _(
            "%s has sold here before. If that is you, confirm it, and your cash is counted"
            " together. If it isn't, add an initial or a surname."
        )
        yield doubt % known


def _onto_the_till(request: PageRequest, member: Membership, till: str) -> HttpResponse:
    login(request, member.user, settings.AUTHENTICATION_BACKENDS[0])
    request.session.set_expiry(int(till_passes.SHIFT.total_seconds()))
    response = redirect(till)
    response.set_signed_cookie(
        LAST_VOLUNTEER,
        str(member.user_id),
        max_age=timedelta(days=365),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response
