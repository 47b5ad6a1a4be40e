"""Addresses that begin /l/<slug:slug>/."""

from django.urls import URLPattern, URLResolver, path, re_path

import draws.rules.pages
import lottery.branding.pages
import public_site.cause.pages
import public_site.check.pages
import public_site.mail.pages
import public_site.mine.pages
import public_site.page.pages
import public_site.proof.pages
import tickets.cards.public_pages
import tickets.exclusions.pages
import tickets.orders.public_pages
import tickets.renewals.pages
import tickets.till.entries

urlpatterns: list[URLPattern | URLResolver] = [
    path("", public_site.page.pages.public, name="public"),
    path("again/<slug:secret>/", public_site.mine.pages.again, name="same-again"),
    path("check/", public_site.check.pages.check, name="check"),
    path("check/live/", public_site.check.pages.news, name="ticket-news"),
    path("enter/", tickets.till.entries.enter, name="enter"),
    path(
        "logo-small.png",
        lottery.branding.pages.logo,
        {"thumbnail": True},
        name="lottery-logo-small",
    ),
    path("logo.png", lottery.branding.pages.logo, {"thumbnail": False}, name="lottery-logo"),
    path("mine/", public_site.mine.pages.ask, name="ask-my-tickets"),
    path("mine/<str:secret>/", public_site.mine.pages.my_tickets, name="my-tickets"),
    path("order/", tickets.orders.public_pages.order, name="order"),
    path("order/<slug:token>/", tickets.orders.public_pages.my_order, name="my-order"),
    path("order/<slug:token>/back/", tickets.cards.public_pages.back, name="back-from-card"),
    path("order/<slug:token>/pay/", tickets.cards.public_pages.pay, name="pay-by-card"),
    path("order/<slug:token>/pretend/", tickets.cards.public_pages.pretend, name="pretend-to-pay"),
    path("photo.jpg", public_site.cause.pages.picture, {"part": "photo"}, name="photo"),
    path("preview.png", public_site.page.pages.preview_picture, name="preview-picture"),
    path("proof/", public_site.proof.pages.check_draw, name="check-draw"),
    path("results.html", public_site.page.pages.results_file, name="results-file"),
    path("results/", public_site.page.pages.results, name="results"),
    path("results/<int:number>.png", public_site.page.pages.result_picture, name="result-picture"),
    path("rules/", draws.rules.pages.house_rules, name="house-rules"),
    re_path(
        r"^seals/(?P<seal>[0-9a-f]{64})\.svg$", public_site.page.pages.seal_code, name="seal-code"
    ),
    path(
        "sponsor.png",
        public_site.cause.pages.picture,
        {"part": "sponsor_logo"},
        name="sponsor-logo",
    ),
    path("subscribe/", public_site.mail.pages.subscribe, name="subscribe"),
    path("subscribe/<slug:token>/", public_site.mail.pages.confirm, name="confirm-subscription"),
    path("take-a-break/", tickets.exclusions.pages.exclude_self, name="self-exclusion"),
    path(
        "take-a-break/<slug:token>/",
        tickets.exclusions.pages.confirm_exclusion,
        name="confirm-exclusion",
    ),
    path("tv/", public_site.page.pages.tv, name="tv"),
    path("tv/both/", public_site.page.pages.tv, {"both": True}, name="tv-both"),
    path("tv/notices/", public_site.page.pages.tv_notices, name="tv-notices"),
    path("unsubscribe/<slug:token>/", public_site.mail.pages.unsubscribe, name="unsubscribe"),
    path("via/<slug:via>/", public_site.page.pages.public_via, name="public-via"),
    path("weekly/<slug:token>/", tickets.renewals.pages.weekly_entry, name="weekly-entry"),
    path("widget/", public_site.page.pages.widget, name="widget"),
]
