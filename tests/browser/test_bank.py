from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support.books import spend
from tests.support.browser import PHONE, screenshot
from tests.support.lotteries import ok


@pytest.mark.slow
def test_a_treasurer_reconciles_a_month_to_zero(clock, game, card_shop, manager, device):
    clock.set(datetime(2030, 5, 3, 16, tzinfo=UTC))
    game.sell(40)
    game.sell(20, paid_by="card")
    card_shop.buy()
    ok(game.post("card-payments/payouts", {"amount": "9.00"}), 201)
    paid, over = (card_shop.order(pay_by="transfer") for _ in range(2))
    ok(game.post("deposits", {"amount": "200.00"}), 201)
    for number, amount in (("101", "30.00"), ("102", "45.00")):
        spend(game, amount, paid_by="cheque", reference=number)
    clock.set(datetime(2030, 5, 31, 16, tzinfo=UTC))
    statement = f"""05/03/2030,E-TRANSFER SAMPLE BUYER {paid},,10.00,10.00
05/03/2030,E-TRANSFER SAMPLE BUYER {over},,12.00,22.00
05/06/2030,BRANCH DEPOSIT,,200.00,222.00
05/06/2030,MERCHANT SETTLEMENT,,97.35,319.35
05/07/2030,STRIPE,,9.00,328.35
05/21/2030,CHQ#00101,30.00,,298.35
05/30/2030,SAMPLE PLAN,1.50,,296.85
05/31/2030,MONTHLY ACCOUNT FEE,4.95,,291.90"""
    page = device(manager, PHONE)

    def go(name, role="button"):
        page.get_by_role("main").get_by_role(role, name=name).first.click()

    page.goto("/staff/legion/books/money/")
    go("The bank statement", "link")
    go("Upload a statement", "link")
    file = {"name": "may.csv", "mimeType": "text/csv", "buffer": statement.encode()}
    page.locator("[type=file]").set_input_files(file)
    go("Preview")
    screenshot(page, "bank-preview")
    go("Bring it in")
    screenshot(page, "bank")
    go("Confirm these transfers")
    go("Confirm the ticked matches")
    expect(page.get_by_text("Matches made: 5.")).to_be_visible()
    go("Decide", "link")
    go("Record the payment")
    go("Bank reconciliation", "link")
    expect(page.get_by_text("The bank has $1.50 less than the books explain.")).to_be_visible()
    go("SAMPLE PLAN", "link")
    page.get_by_label("Whatever is left over is").select_option("fee")
    page.get_by_label("What it was for").fill("The account's plan")
    go("Match them")
    go("Bank reconciliation", "link")
    expect(page.get_by_text("The bank and the books agree.")).to_be_visible()
    expect(page.get_by_role("row", name="Paid, and not yet cleared -$45.00")).to_be_visible()
    go("Keep this on record")
    expect(page.get_by_text("The reconciliation is on record.")).to_be_visible()
    page.goto("/staff/legion/books/reports/draft/")
    expect(page.get_by_role("cell", name="Expense 102")).to_be_visible()
    assert {card_shop.get(each)["status"] for each in (paid, over)} == {"paid"}
