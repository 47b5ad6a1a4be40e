import pytest
from playwright.sync_api import expect

from tests.support.books import tamper
from tests.support.browser import LAPTOP, PHONE, screenshot


def follow(page, name, nth=0):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).nth(nth).click()


@pytest.mark.slow
def test_an_auditor_goes_from_the_jackpot_down_to_a_sale_and_its_seller(played, auditor, device):
    phone = device(auditor, PHONE)
    phone.goto("/staff/legion/books/")
    expect(phone.get_by_role("row", name="The jackpot now $57.00")).to_be_in_viewport()
    screenshot(phone, "books-phone")
    follow(phone, "Exceptions")
    screenshot(phone, "exceptions-phone")

    page = device(auditor, LAPTOP)
    page.goto("/staff/legion/books/")
    screenshot(page, "books")
    follow(page, "$48.00")
    follow(page, "$18.00")
    screenshot(page, "books-week")
    follow(page, "$60.00")
    expect(page.get_by_role("cell", name="E 6–15")).to_be_visible()
    screenshot(page, "books-sales")
    follow(page, "Sample manager")
    page.get_by_label("Search").fill("twice")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("cell", name="Voided E 3–5: Rung up twice")).to_be_visible()
    with page.expect_download() as download:
        follow(page, "Log: CSV")
    assert len(download.value.path().read_text().splitlines()) == 2

    follow(page, "Money")
    expect(page.get_by_role("link", name="Expense", exact=True)).to_be_hidden()
    follow(page, "Exports")
    tamper("UPDATE tickets_sale SET amount = 1 WHERE first = 1")
    follow(page, "Audit")
    page.get_by_role("button", name="Audit now").click()
    expect(page.get_by_text("was changed, or added, with the triggers off")).to_be_visible()
    screenshot(page, "audit-failed")


def test_a_treasurer_records_an_expense_reconciles_and_files_the_report(played, manager, device):
    page = device(manager, PHONE)
    page.goto("/staff/legion/books/money/")
    follow(page, "Expense")
    page.get_by_label("Amount").fill("$12,50")
    page.get_by_label("What it was for").fill("Printing")
    page.get_by_label("Paid by").select_option("cash")
    page.get_by_role("button", name="Record it").click()
    page.get_by_label("Bank balance").fill("0")
    page.get_by_label("Cash in hand").fill("160")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("That is $5.50 less than the books say.")).to_be_visible()
    screenshot(page, "money-phone")
    follow(page, "Keep this on record")
    page.get_by_role("button", name="Keep it").click()
    expect(page.get_by_role("heading", name="Reconciliations")).to_be_visible()

    follow(page, "Reports")
    follow(page, "Change its terms")
    page.get_by_label("Limit on all prizes together").fill("120")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("At this pace the limit is 1 draw away.")).to_be_visible()
    screenshot(page, "licence-phone")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="File this report").click()
    expect(page.get_by_role("heading", name="Licence report 1")).to_be_visible()
    screenshot(page, "report-phone")
    with page.expect_download() as download:
        follow(page, "PDF")
    assert download.value.suggested_filename == "legion-licence-report-1.pdf"
