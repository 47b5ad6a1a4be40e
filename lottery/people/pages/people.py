from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.accounts.models import Role
from lottery.outbox.mail import can_mail
from lottery.people import invitations, members, operators
from lottery.people.organisations import require_second_factor
from lottery.people.pages.forms import InviteForm, RoleForm
from lottery.people.pages.once import show_once, shown_once
from lottery.people.passwords import reset_link_for_member
from lottery.web.pages import PageRequest, errors_on, page, posted_number


@page(Role.MANAGER)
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
    form = InviteForm(request.POST or None)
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
        "members": members.members_of(organisation),
        "invitations": invitations.open_invitations(organisation),
        "invited": shown_once(request),
    }
    return render(request, "lottery/people/people.html", context)


@page(Role.MANAGER)
def member(request: PageRequest, user_id: int) -> HttpResponse:
    organisation, by = request.organisation, request.actor
    found = members.find_member(organisation, user_id)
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
    form = RoleForm(request.POST or None, initial={"role": found.role})
    if form.is_valid():
        with errors_on(form):
            role = form.cleaned_data["role"]
            members.change_role(organisation=organisation, user_id=user_id, role=role, by=by)
            messages.success(request, _("%s's role is saved.") % found.user.name)
            return afterwards
    context = {
        "form": form,
        "member": found,
        "is_own": is_own,
        "can_reset": members.belongs_only_to(found.user, organisation),
        "loses_installation": members.loses_installation(found, by),
        "is_last_operator": found.user.is_operator and operators.current().count() == 1,
        "reset": shown_once(request),
    }
    return render(request, "lottery/people/member.html", context)
