from django.urls import path

from lottery.web.schema import SchemaApi

urlpatterns = [path("api/v1/schema/", SchemaApi.as_view(), name="schema")]
