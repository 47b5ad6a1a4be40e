"""Addresses that begin /o/<slug:org>/."""

from django.urls import URLPattern, URLResolver, path

import draws.ineligible.pages
import lottery.branding.pages
import lottery.outbox.pages
import lottery.people.pages.people
import lottery.people.pages.tokens
import office.group.pages
import office.home.pages
import office.lotteries.pages
import office.members.pages
import office.privacy.pages
import public_site.proof.pages
import tickets.cards.staff_pages
import tickets.exclusions.pages
import tickets.members.pages

urlpatterns: list[URLPattern | URLResolver] = [
    path("", office.home.pages.organisation, name="organisation"),
    path("branding/", lottery.branding.pages.branding, name="branding"),
    path("card-payments/", tickets.cards.staff_pages.account, name="card-account"),
    path("club-members.csv", office.members.pages.export, name="export-club-members"),
    path("club-members/", tickets.members.pages.members, name="club-members"),
    path("club-members/<int:clubmember_id>/", tickets.members.pages.member, name="club-member"),
    path("club-members/import/", office.members.pages.upload, name="import-club-members"),
    path("club-members/new/", tickets.members.pages.member, name="new-club-member"),
    path("comparison/", office.group.pages.comparison, name="comparison"),
    path("ineligible/", draws.ineligible.pages.people, name="ineligible"),
    path("logo-small.png", lottery.branding.pages.logo, {"thumbnail": True}, name="logo-small"),
    path("logo.png", lottery.branding.pages.logo, {"thumbnail": False}, name="logo"),
    path("mail/", lottery.outbox.pages.mail, name="mail"),
    path("new/", office.lotteries.pages.choose_preset, name="presets"),
    path("new/rules/", office.lotteries.pages.new_lottery, name="new-lottery"),
    path("people/", lottery.people.pages.people.people, name="people"),
    path("people/<int:user_id>/", lottery.people.pages.people.member, name="member"),
    path("personal-data/", office.privacy.pages.personal_data, name="personal-data"),
    path("personal-data/retention/", office.privacy.pages.retention, name="retention"),
    path("self-exclusions/", tickets.exclusions.pages.excluded, name="self-exclusions"),
    path("settings/", office.home.pages.all_settings, name="organisation-settings"),
    path("tokens/", lottery.people.pages.tokens.tokens, name="tokens"),
    path("verifier/", public_site.proof.pages.choose_copy, name="choose-verifier"),
]
