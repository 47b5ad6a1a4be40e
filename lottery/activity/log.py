from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation
from lottery.activity.models import Activity
from lottery.weeks.models import Lottery


def record(
    where: Lottery | Organisation,
    action: str,
    summary: str = "",
    *,
    by: Actor,
    week: int | None = None,
    public: bool = False,
    **facts: object,
) -> None:
    """Log an action. A public one is also a notice on the lottery's page.

    `facts` are raw, such as minor units, times and cards' codes, and name no buyer. The action's
    entry in `lottery.wording` makes a sentence of them, unless a finished `summary` is given.
    """
    lottery = where if isinstance(where, Lottery) else None
    Activity.objects.create(
        organisation_id=lottery.organisation_id if lottery else where.pk,
        lottery=lottery,
        week=week,
        user_id=by.user_id,
        action=action,
        facts=facts,
        summary=summary,
        is_public=public,
    )
