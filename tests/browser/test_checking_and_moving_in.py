from playwright.sync_api import expect

from tests.office.history.files import ROWS, as_csv, as_xlsx, with_column
from tests.support.browser import LAPTOP, PHONE, screenshot
from tests.support.lotteries import start_game
from tests.support.proofs import DICE


def test_a_buyer_notes_a_seal_and_checks_the_draw_later(device, manager):
    game = start_game(manager, rules={"ticket_method": "dice", "card_method": "server"})
    game.sell(159)
    seal = game.step("close")["seal"]
    page = device()
    page.goto(f"/l/legion/proof/?seal={seal}")
    expect(page.get_by_text("This seal is in the record.")).to_be_visible()
    screenshot(page, "draw-sealed")

    game.step("draw", dice=DICE)
    game.step("forfeit", reason="ineligible", note="An organiser.")
    game.turn()
    page.goto("/l/legion/")
    page.get_by_role("link", name="Check this draw").click()
    page.get_by_label("Seal", exact=True).fill(seal.upper())
    page.get_by_role("button", name="Check the seal").click()
    expect(page.get_by_text("This seal is in the record.")).to_be_visible()
    page.get_by_text("Every ticket in this draw").click()
    page.get_by_text("For technical readers").click()
    screenshot(page, "draw-checked-phone")
    page.set_viewport_size(LAPTOP)
    screenshot(page, "draw-checked")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    assert seal in download.value.path().read_text()


def test_a_manager_mends_a_spreadsheet_and_moves_in(device, manager, game):
    def upload(name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        page.get_by_label("Spreadsheet").set_input_files(file)
        page.get_by_role("button", name="Preview").click()

    page = device(manager)
    page.goto("/staff/legion/import/")
    upload("weeks.csv", as_csv(with_column("Sales", ["5", "lots", "5", "1.465", "5"])))
    expect(page.get_by_role("alert")).to_contain_text("Row 3, Sales")
    screenshot(page, "import-refused")
    upload("weeks.xlsx", as_xlsx([*ROWS, ["Signed by the treasurer"]]))
    expect(page.locator(".figures")).to_contain_text("$901.65")
    for name, size in {"import-preview": LAPTOP, "import-preview-phone": PHONE}.items():
        page.set_viewport_size(size)
        screenshot(page, name)
    page.get_by_role("button", name="Bring these weeks in").click()
    expect(page.get_by_text("The earlier weeks are in.")).to_be_visible()
    assert game.get()["week"] == 6
