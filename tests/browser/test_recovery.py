import re

from playwright.sync_api import expect

from lottery import clock
from office.recovery.services import hold_after_restore
from tests.support.browser import LAPTOP, screenshot


def test_a_manager_catches_up_after_a_restore(device, game, manager):
    game.sell(10)
    hold_after_restore(backed_up_at=clock.now())
    page = device(manager)
    page.goto("/staff/legion/paper-fallback/")
    page.get_by_role("link", name="Catch up").click()

    page.get_by_text("More tickets were sold in week 1").click()
    page.get_by_label("Last ticket").fill("22")
    page.get_by_label("Sold for, in all").fill("$40")
    page.get_by_role("button", name="Put them in the draw").click()
    expect(page.get_by_text("Tickets E 11–22 are back in the draw.")).to_be_visible()

    page.get_by_text("A ticket was drawn in week 1").click()
    typed = {"Ticket drawn": "99", "Holder’s name": "Sample Winner", "Envelope": "9"}
    typed |= {"Card, such": "7h", "First witness": "Sample One", "Second witness": "Sample Two"}
    for label, value in typed.items():
        page.get_by_label(re.compile(f"^{label}")).fill(value)
    page.get_by_role("button", name="Enter this draw").click()
    expect(page.get_by_role("textbox", name="Ticket drawn")).to_have_attribute(
        "aria-invalid", "true"
    )
    screenshot(page, "catch-up-draw")
    page.get_by_role("textbox", name="Ticket drawn").fill("17")
    page.get_by_role("button", name="Enter this draw").click()

    page.get_by_label("Highest ticket number").fill("22")
    page.get_by_label("Last week whose draw").fill("1")
    page.get_by_label("Every ticket drawn since").check()
    page.get_by_role("button", name="Publish this and carry on").click()
    expect(page.get_by_text("The records have caught up")).to_be_visible()
    assert (game.sell()["first"], game.get()["cards_gone"]) == ("23", ["7H"])


def test_the_paper_fallback_prints_the_position_on_one_side(device, game, host):
    game.play_week("7H")
    game.sell(2)
    page = device(host, LAPTOP)
    page.goto("/staff/legion/paper-fallback/")
    expect(page.locator(".facts")).to_contain_text("$18.00 · add 30% of later sales")
    expect(page.locator(".facts")).to_contain_text("6H 8H")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1


def test_the_operator_makes_and_downloads_a_backup(device, manager):
    manager.user.is_operator = True
    manager.user.save()
    page = device(manager)
    page.goto("/installation/")
    page.get_by_role("button", name="Back up now").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    screenshot(page, "installation")
    assert download.value.path().read_bytes().startswith(b"PK")
