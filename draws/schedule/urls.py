from draws.routes import LOTTERY, WEEK, under
from draws.schedule import api

urlpatterns = under(WEEK, api.WEEK_STEPS) + under(LOTTERY, api.LOTTERY_STEPS)
