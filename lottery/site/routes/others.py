"""Addresses with none of the usual beginnings."""

from django.urls import URLPattern, URLResolver, path, re_path

import lottery.branding.pages
import lottery.look.cards
import lottery.people.pages.account
import lottery.people.pages.joining
import lottery.people.pages.sign_in
import lottery.people.pages.volunteers
import lottery.site.backups.first_restore
import lottery.site.backups.passphrase
import lottery.site.health.probes
import lottery.site.options.address
import lottery.site.options.mail
import lottery.site.options.operators
import lottery.site.options.pages
import lottery.site.options.second_folder
import lottery.site.options.timestamps
import lottery.site.pages
import office.guide.pages
import office.home.pages
import public_site.proof.pages
import public_site.receipts.pages

urlpatterns: list[URLPattern | URLResolver] = [
    path("", office.home.pages.home, name="home"),
    path("account/", lottery.people.pages.account.account, name="account"),
    path("account/password/", lottery.people.pages.account.change_password, name="change-password"),
    path("account/two-step/", lottery.people.pages.account.second_factor, name="second-factor"),
    path("cards.svg", lottery.look.cards.sprite, name="card-sprite"),
    re_path(
        r"^colours/(?P<digits>[0-9a-f]{6})\.css$",
        lottery.branding.pages.stylesheet,
        name="colour-css",
    ),
    path("guide/", office.guide.pages.guide, name="guide"),
    path("healthz", lottery.site.health.probes.ready),
    path("installation/", lottery.site.pages.installation, name="installation"),
    path("installation/backups/<str:name>", lottery.site.pages.download, name="download-backup"),
    path(
        "installation/encryption/",
        lottery.site.backups.passphrase.encrypt_backups,
        name="encrypt-backups",
    ),
    path(
        "installation/settings/", lottery.site.options.pages.overview, name="installation-settings"
    ),
    path(
        "installation/settings/address/",
        lottery.site.options.address.address,
        name="installation-address",
    ),
    path("installation/settings/mail/", lottery.site.options.mail.mail, name="installation-mail"),
    path(
        "installation/settings/operators/",
        lottery.site.options.operators.hand_over,
        name="installation-operators",
    ),
    path(
        "installation/settings/second-folder/",
        lottery.site.options.second_folder.second_folder,
        name="installation-second-folder",
    ),
    path(
        "installation/settings/timestamps/",
        lottery.site.options.timestamps.timestamps,
        name="timestamp-settings",
    ),
    path("invitation/<slug:secret>/", lottery.people.pages.joining.invitation, name="invitation"),
    path("livez", lottery.site.health.probes.alive),
    path(
        "organisations/new/", lottery.people.pages.joining.new_organisation, name="new-organisation"
    ),
    path("r/<slug:token>/", public_site.receipts.pages.receipt, name="receipt"),
    path(
        "reset/<slug:secret>/", lottery.people.pages.sign_in.reset_password, name="reset-password"
    ),
    path(
        "setup/<slug:secret>/",
        lottery.people.pages.joining.first_organisation,
        name="first-organisation",
    ),
    path(
        "setup/<slug:secret>/restore/",
        lottery.site.backups.first_restore.restore,
        name="first-restore",
    ),
    path("sign-in/", lottery.people.pages.sign_in.sign_in, name="sign-in"),
    path("sign-in/code/", lottery.people.pages.sign_in.ask_for_code, name="sign-in-code"),
    path(
        "sign-in/forgotten/",
        lottery.people.pages.sign_in.forgotten_password,
        name="forgotten-password",
    ),
    path("sign-out/", lottery.people.pages.sign_in.sign_out, name="sign-out"),
    path("verifier.html", public_site.proof.pages.verifier, name="verifier"),
    path("volunteer/<slug:secret>/", lottery.people.pages.volunteers.till_pass, name="till-pass"),
    path("wifi/", lottery.site.pages.wifi_help, name="wifi-help"),
]
