from django.urls import path

from lottery.look import cards

urlpatterns = [path("cards.svg", cards.sprite, name="card-sprite")]
