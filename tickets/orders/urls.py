from django.urls import include, path

from tickets.orders import api, public_pages, staff_pages

staff = [
    path("orders/", staff_pages.queue, name="orders"),
    path("orders/<slug:reference>/", staff_pages.one_order, name="one-order"),
    path("orders/<slug:reference>/take-back/", staff_pages.take_back, name="take-back-payment"),
    path("orders/<slug:reference>/refund/", staff_pages.refund, name="refund-order"),
    path("order-settings/", staff_pages.terms, name="order-settings"),
    path("refunds/", staff_pages.refunds, name="refunds"),
    path("refunds/sales/<int:sale_id>/", staff_pages.refund, name="refund-sale"),
]
routes = [
    path("orders/", api.Orders.as_view()),
    path("orders/<slug:reference>/", api.OneOrder.as_view()),
    path("orders/<slug:reference>/confirm/", api.Confirm.as_view()),
    path("orders/<slug:reference>/cancel/", api.Cancel.as_view()),
    path("orders/<slug:reference>/move/", api.Move.as_view()),
    path("orders/<slug:reference>/take-back/", api.TakeBack.as_view()),
    path("order-settings/", api.Terms.as_view()),
    path("refunds/", api.Refunds.as_view()),
]
urlpatterns = [
    path("l/<slug:slug>/order/", public_pages.order, name="order"),
    path("l/<slug:slug>/order/<slug:token>/", public_pages.my_order, name="my-order"),
    path("staff/<slug:slug>/", include(staff)),
    path("api/v1/lotteries/<slug:slug>/", include(routes)),
]
