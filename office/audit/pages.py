from django.http import HttpResponse
from django.shortcuts import redirect, render

from lottery.accounts.models import Role
from lottery.web.lanes import REPORTS, in_lane, move_to
from lottery.web.pages import PageRequest, page
from office.audit.checks import examine
from office.audit.services import latest_audit, run_audit


@in_lane(REPORTS, only_writes=True)
@page(Role.AUDITOR, write=Role.MANAGER, atomic=False)
def audit(request: PageRequest) -> HttpResponse:
    """A manager's audit is kept. An auditor's, asked for with `now`, is only shown."""
    lottery = request.lottery
    if request.method == "POST":
        run_audit(lottery=lottery, by=request.actor)
        return redirect(request.path)
    if "now" in request.GET:
        move_to(REPORTS)
    result = examine(lottery) if "now" in request.GET else latest_audit(lottery)
    return render(request, "office/books/audit.html", {"result": result})
