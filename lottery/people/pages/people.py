from collections.abc import Iterable, Iterator

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor, Reach, as_reach, as_stored
from lottery.accounts.models import Link, Membership, Role
from lottery.outbox.mail import can_mail
from lottery.people import invitations, members, operators
from lottery.people.organisations import require_second_factor
from lottery.people.pages.forms import InviteForm, ReachField, RoleForm
from lottery.people.pages.once import show_once, shown_once
from lottery.people.passwords import reset_link_for_member
from lottery.web.doubts import is_sure
from lottery.web.pages import PageRequest, errors_on, page, posted_number
from lottery.weeks.models import Lottery
from lottery.weeks.reach import latest_games


@page(Role.MANAGER, narrowed=True)
def people(request: PageRequest) -> HttpResponse:
    organisation, by = request.organisation, request.actor
    if invitation_id := posted_number(request, "withdraw"):
        invitations.withdraw_invitation(
            organisation=organisation, invitation_id=invitation_id, by=by
        )
        messages.success(request, _("The invitation is withdrawn."))
        return redirect(request.path)
    if rule := request.POST.get("second_factor"):
        require_second_factor(organisation=organisation, required=rule == "required", by=by)
        messages.success(request, _("The sign-in rule is saved."))
        return redirect(request.path)
    form, games = InviteForm(request.POST or None), latest_games(organisation, by.reach)
    if len(games) > 1:
        form.fields["reach"] = ReachField(games, by=by, initial=by.reach)
    if form.is_valid():
        with errors_on(form):
            issued = invitations.invite(organisation=organisation, by=by, **form.cleaned_data)
            return show_once(
                request,
                url=issued.url,
                email=issued.link.email,
                mailed=can_mail(organisation),
            )
    context = {
        "form": form,
        "members": _with_names(members.members_of(organisation, by), games),
        "invitations": _with_names(invitations.open_invitations(organisation, by), games),
        "invited": shown_once(request),
    }
    return render(request, "lottery/people/people.html", context)


def _with_names(rows: Iterable[Membership | Link], games: list[Lottery]) -> list[object]:
    """Each with the lotteries that it is limited to."""
    return [
        (row, [game.name for game in games if game.series in (row.reach or ())]) for row in rows
    ]


@page(Role.MANAGER, narrowed=True)
def member(request: PageRequest, user_id: int) -> HttpResponse:
    organisation, by = request.organisation, request.actor
    found = members.find_member(organisation, user_id, by)
    is_own = user_id == by.user_id
    afterwards = redirect("/") if is_own else redirect("people", organisation.slug)
    if "remove" in request.POST:
        members.remove_member(organisation=organisation, user_id=user_id, by=by)
        messages.success(request, _("%s is removed.") % found.user.name)
        return afterwards
    if "reset" in request.POST:
        issued = reset_link_for_member(
            organisation=organisation,
            user_id=user_id,
            clear_second_factor="lost_phone" in request.POST,
            by=by,
        )
        return show_once(request, url=issued.url)
    is_limiting, games = "limit" in request.POST, latest_games(organisation, by.reach)
    limit = forms.Form(request.POST if is_limiting else None)
    limit.fields["reach"] = ReachField(games, by=by, initial=as_reach(found.reach))
    if limit.is_valid() and is_sure(limit, _own_loss(found, by, games, **limit.cleaned_data)):
        with errors_on(limit):
            reach = limit.cleaned_data["reach"]
            members.limit_member(organisation=organisation, user_id=user_id, reach=reach, by=by)
            messages.success(request, _("%s's lotteries are saved.") % found.user.name)
            return afterwards
    form = RoleForm(None if is_limiting else request.POST or None, initial={"role": found.role})
    if form.is_valid():
        with errors_on(form):
            role = form.cleaned_data["role"]
            members.change_role(organisation=organisation, user_id=user_id, role=role, by=by)
            messages.success(request, _("%s's role is saved.") % found.user.name)
            return afterwards
    context = {
        "form": form,
        "limit": limit
        if is_limiting or len(games) > 1 or found.reach != as_stored(by.reach)
        else None,
        "member": found,
        "is_own": is_own,
        "can_reset": members.belongs_only_to(found.user, organisation),
        "loses_installation": members.loses_installation(found, by),
        "is_last_operator": found.user.is_operator and operators.current().count() == 1,
        "reset": shown_once(request),
    }
    return render(request, "lottery/people/member.html", context)


def _own_loss(member: Membership, by: Actor, games: list[Lottery], reach: Reach) -> Iterator[str]:
    if member.user_id == by.user_id and reach != by.reach and reach is not None:
        doubt = _(
            "You keep %(kept)d of your %(all)d lotteries, and none of the organisation's settings."
            " Only another manager can give them back."
        )
        yield doubt % {"kept": len(reach), "all": len(games)}
