import pytest
from playwright.sync_api import expect

from lottery.live.response import announce
from tests.support.browser import LAPTOP, screenshot
from tests.support.server import web_server

GALLERY = "/gallery/branch-85/"


@pytest.fixture(scope="module")
def _session_server(django_db_setup):
    with web_server(DJANGO_SETTINGS_MODULE="tests.support.gallery.settings") as url:
        yield url


def rename(organisation, name):
    organisation.name = name
    organisation.save()
    announce(organisation.slug)


def test_components_are_accessible_in_light_and_dark(device, manager):
    laptop = device(manager, LAPTOP)
    laptop.goto(GALLERY)
    screenshot(laptop, "components-laptop")
    phone = device(manager, color_scheme="dark")
    phone.goto(GALLERY)
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Save").click()
    expect(phone.locator("#progress")).to_contain_text("The network is down")
    phone.context.set_offline(False)
    # A laptop that is on no network says so, and still reaches its own server.
    phone.evaluate("void Object.defineProperty(navigator, 'onLine', { value: false })")
    phone.get_by_role("button", name="Save").click()
    expect(phone.locator(".error-summary")).to_be_focused()
    expect(phone.get_by_label("Name")).to_have_accessible_description(
        "As it is on the ticket. This field is required."
    )
    phone.get_by_text("More", exact=True).click()
    screenshot(phone, "components-phone")
    assert phone.goto("/nowhere/").status == 404
    screenshot(phone, "not-found")


def test_live_refresh_keeps_typing_focus_and_errors(device, manager, organisation):
    page = device(manager)
    page.goto(GALLERY)
    page.get_by_label("Name").fill("Half a na")
    rename(organisation, "Renamed once")
    expect(page.locator("#region")).to_contain_text("Now Renamed once")
    expect(page.get_by_label("Name")).to_have_value("Half a na")
    expect(page.get_by_label("Name")).to_be_focused()

    page.get_by_role("button", name="Save").click()
    expect(page.locator(".error-summary")).to_be_visible()
    rename(organisation, "Renamed twice")
    expect(page.locator("#region")).to_contain_text("Now Renamed twice")
    expect(page.locator(".error-summary")).to_be_visible()
    expect(page.get_by_label("Name")).to_have_value("Half a na")


def test_page_says_when_it_is_stale_and_recovers(device, manager, organisation):
    page = device(manager)
    page.route("**/feed/**", lambda route: route.fulfill(status=502))
    page.goto(GALLERY)
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    rename(organisation, "Renamed meanwhile")
    page.unroute("**/feed/**")
    expect(page.locator("#region")).to_contain_text("Now Renamed meanwhile")
    expect(page.get_by_text("Reconnecting")).to_be_hidden()


def test_declined_confirmation_sends_nothing_and_copy_says_so(device, manager):
    page = device(manager)
    page.goto(GALLERY)
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="Void").click()
    assert asked.value.message == "Sure?"
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    expect(page.locator(".error-summary")).to_have_count(0)


def test_auditor_sees_no_write_controls(device, auditor):
    page = device(auditor)
    page.goto(GALLERY)
    expect(page.get_by_role("heading", name="Components")).to_be_visible()
    expect(page.get_by_role("button", name="Save")).to_be_hidden()
    expect(page.get_by_role("link", name="Add a roll")).to_be_hidden()
