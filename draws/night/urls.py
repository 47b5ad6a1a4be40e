from django.urls import path

from draws.night import api

urlpatterns = [
    *(
        path(f"api/v1/lotteries/<slug:slug>/weeks/<int:number>/{name}/", view)
        for name, view in api.STEPS.items()
    ),
]
