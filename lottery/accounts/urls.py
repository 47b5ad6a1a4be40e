from django.urls import path

from lottery.accounts.api import invitations as invitations_api
from lottery.accounts.api import members as members_api
from lottery.accounts.api import organisations as organisations_api
from lottery.accounts.api import tokens as tokens_api
from lottery.accounts.pages import account, joining, people, sign_in, tokens, volunteers

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-in/code/", sign_in.ask_for_code, name="sign-in-code"),
    path("sign-in/forgotten/", sign_in.forgotten_password, name="forgotten-password"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("reset/<slug:secret>/", sign_in.reset_password, name="reset-password"),
    path("setup/<slug:secret>/", joining.first_organisation, name="first-organisation"),
    path("invitation/<slug:secret>/", joining.invitation, name="invitation"),
    path("volunteer/<slug:secret>/", volunteers.till_pass, name="till-pass"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/two-step/", account.second_factor, name="second-factor"),
    path("organisations/new/", joining.new_organisation, name="new-organisation"),
    path("o/<slug:org>/people/", people.people, name="people"),
    path("o/<slug:org>/people/<int:user_id>/", people.member, name="member"),
    path("o/<slug:org>/tokens/", tokens.tokens, name="tokens"),
    path("staff/<slug:slug>/volunteers/", volunteers.volunteers, name="volunteers"),
    path("staff/<slug:slug>/volunteers/live/", volunteers.live, name="volunteers-live"),
    path("api/v1/me/", members_api.MeApi.as_view()),
    path("api/v1/members/", members_api.MembersApi.as_view()),
    path("api/v1/members/<int:user_id>/role/", members_api.RoleApi.as_view()),
    path("api/v1/members/<int:user_id>/remove/", members_api.RemoveApi.as_view()),
    path("api/v1/members/<int:user_id>/reset-link/", members_api.ResetLinkApi.as_view()),
    path("api/v1/invitations/", invitations_api.InvitationsApi.as_view()),
    path("api/v1/invitations/<int:invitation_id>/withdraw/", invitations_api.WithdrawApi.as_view()),
    path("api/v1/lotteries/<slug:slug>/till-pass/", invitations_api.TillPassApi.as_view()),
    path(
        "api/v1/lotteries/<slug:slug>/till-pass/withdraw/",
        invitations_api.WithdrawTillPassApi.as_view(),
    ),
    path("api/v1/tokens/", tokens_api.TokensApi.as_view()),
    path("api/v1/tokens/<int:token_id>/revoke/", tokens_api.RevokeApi.as_view()),
    path("api/v1/organisation/", organisations_api.OrganisationApi.as_view()),
    path("api/v1/organisations/", organisations_api.NewOrganisationApi.as_view()),
]
