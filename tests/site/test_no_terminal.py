"""What the first week doesn't need: the shortcut, a public address, handing over and a restart."""

import re

import pytest
from playwright.sync_api import expect

from lottery.web.address import hall_addresses
from tests.support.browser import LAPTOP, PHONE, screenshot
from tests.support.installation import PATIENCE

pytestmark = pytest.mark.slow
PASSWORD = "a sample password"


@pytest.fixture
def shortcut(installation, tmp_path):
    """Runs `open` as the shortcut does, and gives the address that the browser was sent to."""
    installation.environment |= {"HOME": str(tmp_path), "BROWSER": "true"}

    def press():
        return installation.succeeds("open", "--port", installation.port).split()[-1]

    yield press
    assert "Stopped" in installation.succeeds("stop")
    assert installation.processes() == []


def test_settings_outlast_a_handover_and_a_restart(installation, shortcut, _chromium, tmp_path):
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

    press("Open it to the Wi-Fi")
    page.get_by_role("button", name="Close it to the Wi-Fi").wait_for()
    page.goto("/installation/settings/")
    for number in hall_addresses()[:1]:
        expect(page.locator("#address")).to_contain_text(f"http://{number}:{installation.port}")

    press("Change the address", "link")
    page.locator("[name=address]").fill("ace.example.org")
    page.locator("[name=proxies]").fill("127.0.0.1")
    look("address")
    press("Save")

    page.goto("/o/sample-legion/people/")
    page.locator("[name=email]").fill("sam@legion.example")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    shown = page.get_by_role("textbox", name="Invitation link").input_value()
    link = re.fullmatch(r"https://ace.example.org(/invitation/\S+)", shown)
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
    assert installation.listens_on() == {"0.0.0.0"}
    assert "https://ace.example.org/" in installation.succeeds("reset-link", "pat@legion.example")
    page.goto("/wifi/")
    page.on("dialog", lambda dialog: dialog.accept())
    press("Close it to the Wi-Fi")
    page.get_by_role("button", name="Open it to the Wi-Fi").wait_for()
    assert installation.listens_on() == {"127.0.0.1"}
    page.close()
    assert '"level": "error"' not in (tmp_path / ".config/chase-the-ace/up.log").read_text()
