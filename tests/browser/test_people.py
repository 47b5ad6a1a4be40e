from playwright.sync_api import expect

from lottery.outbox.mail import send_later
from lottery.people.organisations import setup_link
from tests.lottery.people.conftest import NEW_PASSWORD, app_code
from tests.support.browser import LAPTOP, screenshot
from tests.support.lotteries import start_game


def fill(page, button, **fields):
    for name, value in fields.items():
        page.locator(f"main [name={name}]").fill(value)
    page.get_by_role("button", name=button, exact=True).click()


def test_founder_invites_a_host_and_requires_two_step_sign_in(device, clock):
    founder = device(size=LAPTOP)
    founder.goto(setup_link().url)
    screenshot(founder, "first-organisation")
    fill(
        founder,
        "Create the organisation",
        organisation_name="Sample Legion",
        name="Sample Founder",
        email="founder@legion.example",
        password=NEW_PASSWORD,
    )
    founder.wait_for_url("**/o/sample-legion/")
    founder.goto("/o/sample-legion/people/")
    founder.get_by_label("Host: also runs").check()
    fill(founder, "Make an invitation", email="pat@legion.example")
    link = founder.get_by_label("Invitation link").input_value()
    screenshot(founder, "people")

    host = device()
    host.goto(link)
    screenshot(host, "invitation")
    fill(host, "Join", name="Sample Pat", password=NEW_PASSWORD)
    host.wait_for_url("**/o/sample-legion/")

    founder.get_by_role("link", name="Switch it on for yourself first").click()
    key = founder.locator("#key").inner_text().replace(" ", "")
    fill(founder, "Switch on", code=app_code(key), current_password=NEW_PASSWORD)
    expect(founder.locator("#recovery-codes li")).to_have_count(10)
    screenshot(founder, "recovery-codes")
    founder.get_by_role("link", name="I have kept them").click()
    fill(founder, "Require it")
    expect(founder.get_by_text("The sign-in rule is saved.")).to_be_visible()

    host.goto("/o/sample-legion/tokens/")
    expect(host.get_by_text("Sample Legion requires this.")).to_be_visible()
    screenshot(host, "two-step")

    clock.advance(seconds=30)
    phone = device()
    phone.goto("/o/sample-legion/people/")
    fill(phone, "Sign in", email="founder@legion.example", password="a wrong guess")
    expect(phone.get_by_role("alert")).to_contain_text("is wrong")
    screenshot(phone, "sign-in")
    fill(phone, "Sign in", password=NEW_PASSWORD)
    expect(phone.get_by_label("Code")).to_be_visible()
    screenshot(phone, "code")
    fill(phone, "Sign in", code=app_code(key))
    expect(phone.get_by_role("heading", name="People")).to_be_visible()
    screenshot(phone, "people-phone")
    phone.get_by_role("link", name="Sample Pat").click()
    fill(phone, "Make a password reset link")
    expect(phone.get_by_label("Password reset link")).to_be_visible()
    screenshot(phone, "member")


def test_volunteer_scans_a_code_and_the_manager_sees_them_arrive(device, manager):
    start_game(manager)
    office, phone = device(manager), device()
    office.goto("/staff/legion/volunteers/")
    fill(office, "Show a till code")
    phone.goto(office.get_by_label("Or send the link").input_value())
    screenshot(phone, "till-pass")
    fill(phone, "Open the till", name="Sample Pat")
    phone.wait_for_url("**/staff/legion/till/")
    expect(office.locator("#selling")).to_contain_text("Sample Pat")
    screenshot(office, "volunteers")


def test_manager_makes_a_token_and_sends_failed_mail_again(device, manager, organisation, smtp):
    smtp.refusals["pat@buyers.example"] = "550 5.1.1 No such mailbox"
    send_later(
        organisation=organisation, recipient="pat@buyers.example", subject="Your tickets", text="…"
    )
    smtp.deliver()
    phone = device(manager)
    phone.goto("/o/branch-85/mail/")
    screenshot(phone, "mail")
    phone.get_by_role("button", name="Send again").click()
    expect(phone.get_by_text("1 message will be sent again.")).to_be_visible()
    phone.goto("/o/branch-85/tokens/")
    fill(phone, "Make a token", name="Bar till")
    assert phone.get_by_label("Token", exact=True).input_value().startswith("cta_")
    screenshot(phone, "tokens")
    phone.goto("/sign-in/forgotten/")
    screenshot(phone, "forgotten")
