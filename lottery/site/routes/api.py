"""Addresses that begin /api/v1/."""

from django.urls import URLPattern, URLResolver, path

import draws.ineligible.api
import lottery.branding.api
import lottery.outbox.api
import lottery.people.api.invitations
import lottery.people.api.members
import lottery.people.api.organisations
import lottery.people.api.tokens
import lottery.web.schema
import office.group.api
import office.lotteries.api
import office.members.api
import office.privacy.api
import public_site.proof.api
import tickets.cards.api
import tickets.exclusions.api
import tickets.members.api

urlpatterns: list[URLPattern | URLResolver] = [
    path("branding/", lottery.branding.api.BrandingApi.as_view()),
    path("card-payments/", tickets.cards.api.Connection.as_view()),
    path("card-payments/disconnect/", tickets.cards.api.Disconnect.as_view()),
    path(
        "card-payments/webhook/<slug:token>/",
        tickets.cards.api.Webhook.as_view(),
        name="card-webhook",
    ),
    path("club-members/", tickets.members.api.ClubMembers.as_view()),
    path("club-members/<int:clubmember_id>/", tickets.members.api.OneClubMember.as_view()),
    path(
        "club-members/<int:clubmember_id>/remove/", tickets.members.api.RemoveClubMember.as_view()
    ),
    path("club-members/import/", office.members.api.ImportMembers.as_view()),
    path("comparison/", office.group.api.Comparison.as_view()),
    path("exclusions/", tickets.exclusions.api.Exclusions.as_view()),
    path("exclusions/<int:exclusion_id>/lift/", tickets.exclusions.api.LiftExclusion.as_view()),
    path("ineligible/", draws.ineligible.api.People.as_view()),
    path("ineligible/<int:person_id>/remove/", draws.ineligible.api.Remove.as_view()),
    path("invitations/", lottery.people.api.invitations.InvitationsApi.as_view()),
    path(
        "invitations/<int:invitation_id>/withdraw/",
        lottery.people.api.invitations.WithdrawApi.as_view(),
    ),
    path("lotteries/", office.lotteries.api.Lotteries.as_view()),
    path("mail/", lottery.outbox.api.MailApi.as_view()),
    path("mail/send-again/", lottery.outbox.api.SendAgainApi.as_view()),
    path("me/", lottery.people.api.members.MeApi.as_view()),
    path("members/", lottery.people.api.members.MembersApi.as_view()),
    path("members/<int:user_id>/lotteries/", lottery.people.api.members.ReachApi.as_view()),
    path("members/<int:user_id>/remove/", lottery.people.api.members.RemoveApi.as_view()),
    path("members/<int:user_id>/reset-link/", lottery.people.api.members.ResetLinkApi.as_view()),
    path("members/<int:user_id>/role/", lottery.people.api.members.RoleApi.as_view()),
    path("organisation/", lottery.people.api.organisations.OrganisationApi.as_view()),
    path("organisations/", lottery.people.api.organisations.NewOrganisationApi.as_view()),
    path("personal-data/erase/", office.privacy.api.Erase.as_view()),
    path("personal-data/export/", office.privacy.api.Export.as_view()),
    path("personal-data/retention/", office.privacy.api.RetentionPeriods.as_view()),
    path("schema/", lottery.web.schema.SchemaApi.as_view(), name="schema"),
    path("tokens/", lottery.people.api.tokens.TokensApi.as_view()),
    path("tokens/<int:token_id>/revoke/", lottery.people.api.tokens.RevokeApi.as_view()),
    path("verifier/", public_site.proof.api.VerifierApi.as_view()),
]
