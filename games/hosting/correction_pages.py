"""The host's pages for a carried pot, a false result, and a table in the wrong event."""

from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.events.models import Event
from games.events.services import events_of
from games.tables import corrections, pots
from games.tables.evening import Evening
from games.tables.models import Status, Table
from games.tables.store import find_table
from lottery.accounts.models import Role
from lottery.errors import NotFound
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page, posted_number


@page(Role.HOST)
def pot(request: PageRequest, code: str) -> HttpResponse:
    table, org = find_table(code, of=request.organisation), request.organisation.slug
    if request.method != "POST":
        others = Table.objects.filter(organisation=request.organisation).select_related("event")
        others = others.filter(status__in=[Status.LOBBY, Status.FINISHED]).order_by("pk")
        context = {
            "table": table,
            "takers": [other for other in others if pots.can_take(other, table)],
            "moves": table.pot_moves.select_related("to__event").order_by("-pk"),
        }
        return render(request, "games/pot.html", context)
    if move := posted_number(request, "undo"):
        pots.undo_pot_move(code=code, move=move, by=request.actor)
        messages.success(request, _("The pot is back at %s.") % table.name)
    elif "return" in request.POST:
        pots.return_pot(code=code, by=request.actor)
        messages.success(request, _("The pot has gone back to those who staked it."))
    else:
        to = request.POST.get("to", "")
        pots.move_pot(code=code, to=to, by=request.actor)
        messages.success(request, _("The next game here is played for the carried pot too."))
        return redirect("games-table", org, find_table(to).code)
    return redirect(request.path)


@page(Role.HOST)
def result(request: PageRequest, code: str, number: int) -> HttpResponse:
    table = find_table(code, of=request.organisation)
    assert table.event
    if request.method == "POST":
        if "restore" in request.POST:
            corrections.restore_result(code=code, number=number, by=request.actor)
            messages.success(request, _("The result counts again."))
        else:
            corrections.strike_result(code=code, number=number, by=request.actor)
            messages.success(request, _("The result is struck out."))
        return redirect("games-event", request.organisation.slug, table.event.key)
    evening = Evening(table.event)
    for played in evening.played:
        if (played.table, played.game.number) == (table, number):
            context = {"table": table, "played": played, "stage": evening.stage_at(table)}
            return render(request, "games/result.html", context)
    raise NotFound(_("This table has no finished game of that number."))


class MoveForm(forms.Form):
    event = forms.ModelChoiceField(
        Event.objects.none(),
        label=gettext_lazy("Event"),
        to_field_name="key",
        required=False,
        empty_label=gettext_lazy("Today’s, or a new one for today"),
    )


@page(Role.HOST)
def move_table(request: PageRequest, code: str) -> HttpResponse:
    table, form = find_table(code, of=request.organisation), MoveForm(posted(request))
    field = form.fields["event"]
    assert isinstance(field, forms.ModelChoiceField)
    field.queryset = events_of(request.organisation).exclude(pk=table.event_id or 0)
    facts = {"table": table.name, "event": table.event}
    return form_page(
        request,
        form,
        partial(corrections.move_table, code=code, by=request.actor),
        then=reverse("games-table", args=[request.organisation.slug, table.code]),
        done=_("The table has moved."),
        title=_("Move to another event"),
        intro=_("%(table)s is in “%(event)s”. Its results and balances go with it.") % facts,
        button=_("Move the table"),
    )
