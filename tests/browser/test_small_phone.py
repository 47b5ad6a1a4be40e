"""A buyer's pages at their tightest: 320 pixels wide, and in French, whose words are longer."""

from playwright.sync_api import expect

from lottery.weeks.models import Lottery
from tests.support.browser import LIGHT_AND_DARK, TV, look_in
from tests.support.lotteries import ok, start_game

SMALL = {"width": 320, "height": 568}
WEEKLY = {"repeat": "weekly", "first_day": "2099-01-03", "time": "20:00"}


def test_posters_code_leads_to_an_answer_with_no_scrolling_and_no_script(device, manager, clock):
    start_game(manager, schedule=WEEKLY, place="Sample Hall").play_week("7H")
    # The check leads once the TV has turned the card.
    clock.advance(seconds=10)
    phone = device(size=SMALL, java_script_enabled=False)
    phone.goto("/l/legion/")
    field = phone.get_by_label("Ticket number")
    expect(field).to_be_in_viewport(ratio=1)
    field.fill("1")
    field.press("Enter")
    expect(phone.get_by_role("heading", name="Your ticket was drawn!")).to_be_in_viewport()


def test_every_buyers_page_is_accessible_in_light_and_dark(device, game, smtp):
    Lottery.objects.update(takes_orders=True)
    receipt = game.sell()["receipt_url"]
    game.play_week("7H")
    game.sell()
    phone = device(size=SMALL, locale="fr-CA")

    def look_at(path):
        phone.goto(path)
        look_in(LIGHT_AND_DARK, phone, "small-" + "-".join(filter(str.isalpha, path.split("/"))))

    look_at(receipt)
    for page in ("rules", "proof", "results", "order", "subscribe", "take-a-break"):
        look_at(f"/l/legion/{page}/")
    ok(game.post("suspend", {"reason": "Inondation"}))
    look_at("/l/legion/check/?ticket=1-13")
    ok(game.post("cancel", {"reason": "Inondation", "jackpot_to": "beneficiary"}))
    look_at("/l/legion/")
    phone.set_viewport_size(TV)
    look_at("/l/legion/tv/")
