from playwright.sync_api import expect

from tests.support.browser import LAPTOP, screenshot
from tests.support.paper import money_held, register


def press(page, name):
    button = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name))
    page.locator("main").locator(button).first.click()


def fill(page, **fields):
    for name, value in fields.items():
        page.locator(f"[name$={name}]:visible").first.fill(value)


def test_a_roll_from_issue_to_cash_up(device, game, manager, seller):
    page = device(manager)
    page.goto("/staff/legion/rolls/")
    press(page, "Register a roll")
    fill(page, series="Red", first="004001", last="005000")
    page.get_by_label("It stays in stock").check()
    press(page, "Register")
    press(page, "Red 004001–005000")
    press(page, "Issue to a seller")
    fill(page, last="004100")
    page.get_by_label("Seller").select_option(label="Sample seller")
    press(page, "Issue")
    expect(page.get_by_text("can't be sealed until")).to_be_visible()
    page.goto("/staff/legion/rolls/")
    screenshot(page, "rolls")

    game.step("close")
    page.goto("/staff/legion/night/")
    expect(page.get_by_role("button", name="Seal the draw")).to_be_disabled()
    page.locator("main a[href$='/take-back/']").click()
    page.get_by_text("Spoiled, lost or skipped").click()
    fill(page, last="4031", spoiled="4007", takings="$1200")
    press(page, "Take back")
    expect(page.get_by_role("alert")).to_contain_text("from $100.00 to $150.00")
    screenshot(page, "take-back")
    fill(page, takings="120")
    press(page, "Take back")
    expect(page.get_by_text("Recorded 30 paper tickets sold, for $120.00.")).to_be_visible()
    press(page, "Red 004001–005000")
    screenshot(page, "roll")

    own = device(seller)
    own.goto("/staff/legion/cash/")
    press(own, "Count")
    fill(own, float_given="50", counted="167.50")
    press(own, "Record the count")
    expect(own.get_by_text("$2.50 short")).to_be_visible()

    page.goto("/staff/legion/cash/")
    screenshot(page, "cash")
    press(page, "Sample seller")
    screenshot(page, "cash-up")
    press(page, "sign it off")
    expect(page.get_by_text("Signed off by Sample manager")).to_be_visible()
    page.goto("/staff/legion/deposits/")
    fill(page, amount="117.50")
    press(page, "Record the deposit")
    expect(page.get_by_text("The deposit is recorded.")).to_be_visible()
    screenshot(page, "deposits")
    assert money_held(game) == (0, 11750, 250)
    assert game.step("seal")["weekly_prize"] == "24.00"


def test_a_whole_week_is_entered_on_one_screen(device, game, manager):
    register(game, "Red", on_sale=True)
    game.step("close")
    page = device(manager)
    page.goto("/staff/legion/night/")
    press(page, "Enter paper tickets")
    expect(page.get_by_label("First number sold").first).to_have_value("004001")
    screenshot(page, "week-entry")
    page.get_by_text("A book that isn't registered yet").click()
    page.locator("#id_book-series").fill("Blue")
    for name, value in {"mark": "3 May", "first": "1", "last": "10"}.items():
        page.locator(f"#id_book-{name}").fill(value)
    fill(page, last="5020", counted="150")
    press(page, "Enter these tickets")
    expect(page.get_by_role("alert")).to_contain_text("Red 005001–005020 isn't on any roll")
    page.set_viewport_size(LAPTOP)
    screenshot(page, "week-entry-refused")
    fill(page, last="4020")
    press(page, "Enter these tickets")
    expect(page.get_by_text("Recorded 30 paper tickets sold, for $150.00.")).to_be_visible()
    assert game.step("seal")["tickets"] == 30
    page.goto("/staff/legion/rolls/")
    screenshot(page, "rolls-laptop")
