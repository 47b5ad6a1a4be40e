"""From the shortcut to each setting, with the real launcher, web server and worker."""

import re

import pytest
from playwright.sync_api import expect

from lottery.web.address import hall_addresses
from tests.support.browser import LAPTOP, PHONE, screenshot
from tests.support.installation import PATIENCE
from tests.support.mail import text_of
from tests.support.server import wait_for

pytestmark = pytest.mark.slow
PASSWORD = "a sample password"


def listens_on(installation):
    sockets = [each for web in installation.processes("web") for each in web.net_connections()]
    return {each.laddr.ip for each in sockets if each.status == "LISTEN"}


@pytest.fixture
def shortcut(installation, tmp_path):
    """Runs `open` as the shortcut does, and gives the address that the browser was sent to."""
    installation.environment |= {"HOME": str(tmp_path), "BROWSER": "true"}

    def press():
        return installation.succeeds("open", "--port", installation.port).split()[-1]

    yield press
    assert "Stopped" in installation.succeeds("stop")
    assert installation.processes() == []


def test_every_setting_is_changed_in_the_browser(installation, shortcut, smtp, _chromium, tmp_path):
    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).click()

    def look(name):
        for label, size in (("desktop", LAPTOP), ("phone", PHONE)):
            page.set_viewport_size(size)
            screenshot(page, f"{name}-{label}")

    local = f"http://127.0.0.1:{installation.port}"
    page = _chromium.new_page(base_url=local, viewport=PHONE)
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(shortcut())
    founder = {"organisation_name": "Sample Legion", "name": "Sample Founder"}
    for name, value in (founder | {"email": "pat@legion.example", "password": PASSWORD}).items():
        page.locator(f"[name={name}]").fill(value)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.goto("/installation/settings/")

    assert listens_on(installation) == {"127.0.0.1"}
    press("Open it to the Wi-Fi")
    page.get_by_role("button", name="Close it to the Wi-Fi").wait_for()
    assert listens_on(installation) == {"0.0.0.0"}
    look("wifi")
    page.goto("/installation/settings/")
    for number in hall_addresses()[:1]:
        expect(page.locator("#address")).to_contain_text(f"http://{number}:{installation.port}")

    press("Set up mail", "link")
    page.get_by_label("Mail server").fill("127.0.0.1")
    page.get_by_text("Port, encryption and sender").click()
    page.locator("[name=port]").fill(str(smtp.port))
    page.get_by_label("Sender’s address").fill("ace@legion.example")
    press("Send a test and save")
    page.get_by_text("doesn’t offer that encryption").wait_for()
    look("mail")
    page.locator("[name=security]").select_option("none")
    press("Send a test and save")

    press("Change the address", "link")
    page.locator("[name=address]").fill("ace.example.org")
    page.locator("[name=proxies]").fill("127.0.0.1")
    look("address")
    press("Save")

    press("Add a second folder", "link")
    (stick := tmp_path / "stick").mkdir()
    page.locator("[name=folder]").fill(str(stick))
    press("Save")
    page.get_by_label("I have checked").check()
    look("second-folder")
    press("Save")
    wait_for(lambda: list(stick.glob("*.zip")), PATIENCE)
    page.reload()
    look("settings")

    # The web server writes it with the new address, and the worker sends it by the new server.
    page.goto("/o/sample-legion/people/")
    page.locator("[name=email]").fill("sam@legion.example")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    wait_for(lambda: len(smtp.received) == 2, PATIENCE)
    link = re.search(r"https://ace.example.org(/invitation/\S+)", text_of(smtp.received[1]))
    newcomer = _chromium.new_page(base_url=local)
    newcomer.goto(link[1])
    newcomer.locator("[name=name]").fill("Sample Successor")
    newcomer.locator("[name=password]").fill(PASSWORD)
    with newcomer.expect_navigation(timeout=PATIENCE * 1000):
        newcomer.keyboard.press("Enter")
    newcomer.close()
    page.goto("/installation/settings/operators/")
    page.get_by_label("Hand over to").select_option(index=1)
    page.get_by_label("Current password").fill(PASSWORD)
    look("operators")
    press("Hand over")
    page.get_by_text("Sample Successor now runs").wait_for()

    # It all outlasts a restart, and the shortcut still leads to this computer.
    installation.succeeds("stop")
    assert shortcut() == f"{local}/"
    assert listens_on(installation) == {"0.0.0.0"}
    assert "https://ace.example.org/" in installation.succeeds("reset-link", "pat@legion.example")
    page.goto("/wifi/")
    page.on("dialog", lambda dialog: dialog.accept())
    press("Close it to the Wi-Fi")
    page.get_by_role("button", name="Open it to the Wi-Fi").wait_for()
    assert listens_on(installation) == {"127.0.0.1"}
    page.close()
    assert '"level": "error"' not in (tmp_path / ".config/chase-the-ace/up.log").read_text()
