from django.urls import path

from draws.receipts import pages

urlpatterns = [path("r/<slug:token>/", pages.receipt, name="receipt")]
