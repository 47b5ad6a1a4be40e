from django.utils.translation import gettext_lazy as _

from lottery.web.forms import AmountField, DayField, LotteryForm
from office.books.forms import QueryForm


class PeriodForm(QueryForm):
    first_day = DayField(label=_("From"), required=False)
    last_day = DayField(label=_("To"), required=False)


class LicenceForm(LotteryForm):
    expires_on = DayField(label=_("Last day of the licence"), required=False)
    prize_limit = AmountField(
        label=_("Limit on all prizes together"),
        max_length=30,
        required=False,
        help_text=_("Weekly prizes, the jackpot and any others. Leave it empty if there is none."),
    )
