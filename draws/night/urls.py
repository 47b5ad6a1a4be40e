from draws.night import api
from draws.routes import WEEK, under

urlpatterns = under(WEEK, api.STEPS)
