"""A treasurer's first week, in French, with no command but `up`.

Controls are named here by their English, and found on the page by the catalogue's French.
"""

import re
import zipfile
from functools import cache

import pytest
from babel.messages.pofile import read_po
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, TV, keep_axe, screenshot
from tests.support.installation import CHECKOUT, PATIENCE
from tests.support.mail import text_of
from tests.support.server import wait_for

pytestmark = pytest.mark.slow
EMAIL, PASSWORD = "tresorerie@legion.example", "un mot de passe fictif"
PASSPHRASE = "érable canot tuque marée"


@cache
def catalogue():
    with (CHECKOUT / "lottery/locale/fr/LC_MESSAGES/django.po").open("rb") as file:
        plain = [each for each in read_po(file) if not (each.context or each.pluralizable)]
    return {each.id: each.string for each in plain if each.id}


def fr(english, **facts):
    return catalogue()[english] % facts if facts else catalogue()[english]


class Device:
    """A browser that asks for French."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("dialog", lambda dialog: dialog.accept())
        keep_axe(self.page)

    def press(self, english, **facts):
        named = {"name": fr(english, **facts), "exact": True}
        control = self.page.get_by_role("button", **named).or_(
            self.page.get_by_role("link", **named)
        )
        control.last.click()

    def go(self, english):
        """By the menu, so that nothing needs an address to be typed."""
        self.page.wait_for_load_state()
        menu = self.page.get_by_role("navigation", name=fr("Main"))
        link = menu.get_by_role("link", name=fr(english), exact=True)
        if not link.is_visible():
            menu.get_by_text(fr("More"), exact=True).click()
        with self.page.expect_navigation():
            link.click()

    def fill(self, **fields):
        for name, value in fields.items():
            self.page.locator(f"[name$={name}]:visible").first.fill(str(value))

    def sees(self, words):
        self.page.get_by_text(words).locator("visible=true").first.wait_for()

    def look(self, name, words):
        """Once `words` show, nothing that has French may be there in English."""
        self.sees(words)
        self.page.evaluate("scrollTo(0, 0)")
        screenshot(self.page, f"week-{name}")
        assert self.page.locator("html").get_attribute("lang").startswith("fr")
        lines = {line.strip() for line in re.split("[\n\t]", self.page.inner_text("body"))}
        english = lines & (catalogue().keys() - catalogue().values())
        # The app keeps its name, though the card game has a French one.
        assert english <= {"Chase the Ace"}


@pytest.fixture
def french(_chromium):
    contexts, errors = [], []

    def open_device(size=PHONE):
        contexts.append(_chromium.new_context(viewport=size, locale="fr-CA"))
        contexts[-1].on("weberror", lambda error: errors.append(str(error.error)))
        return Device(contexts[-1])

    yield open_device
    for context in contexts:
        context.close()
    assert errors == []


def one_time_link(installation):
    return re.search(r"one-time link:\s+(\S+)", installation.up().said)[1]


def set_up(me, installation):
    me.page.goto(one_time_link(installation))
    me.look("welcome", fr("Welcome to Chase the Ace"))
    me.fill(organisation_name="Légion fictive", email=EMAIL, password=PASSWORD)
    me.page.locator("[name=name]").fill("Trésorière fictive")
    me.press("Create the organisation")
    me.press("Set up a lottery")
    me.look("presets", fr("Which game do you play?"))
    me.page.locator("a[href*='preset=atlantic']").click()
    me.page.get_by_label(fr("Name of the lottery")).fill("As du vendredi")
    me.page.locator("[name=confirmed]").check()
    me.look("rules", fr("Put tickets on sale"))
    me.press("Put tickets on sale")
    me.look("to-set-up", fr("Before the first night"))


def set_up_mail(me, smtp):
    me.press("Set up mail")
    me.page.get_by_text(fr("Port, encryption and sender")).click()
    me.fill(host="127.0.0.1", port=smtp.port, sender="as@legion.example")
    me.press("Send a test and save")
    me.look("mail-refused", "STARTTLS va")
    me.page.locator("[name=security]").select_option("none")
    me.press("Send a test and save")
    me.sees(fr("Change or test mail"))
    (test,) = smtp.received
    assert test["Subject"] == fr("A test from Chase the Ace")
    assert fr("This message is machine-translated.") in text_of(test)


def let_phones_in(me, installation):
    assert installation.listens_on() == {"127.0.0.1"}
    me.press("Open it to the Wi-Fi")
    me.look("wifi", fr("Close it to the Wi-Fi"))
    assert installation.listens_on() == {"0.0.0.0"}


def add_a_stick(me, stick):
    me.go("Home")
    me.press("Add a second folder")
    me.fill(folder=stick)
    me.press("Save")
    me.page.locator("[name=sure]").check()
    me.look("second-folder", fr("Second copy"))
    me.press("Save")
    me.look("settings", fr("Change the folder"))


def invite_a_helper(me, smtp):
    """The worker sends it, by the server that was just saved."""
    me.go("Home")
    me.press("Invite someone")
    me.fill(email="aide@legion.example")
    me.page.keyboard.press("Enter")
    me.look("people", "aide@legion.example")
    wait_for(lambda: len(smtp.received) == 2, PATIENCE)
    assert re.search(r"/invitation/\S+\?language=fr", text_of(smtp.received[1]))


def draw(me, name, ticket, envelope, card):
    me.press("Seal the draw")
    me.page.get_by_label(fr("Number on the stub")).fill(ticket)
    me.look(f"{name}-sealed", fr("Announce this ticket"))
    me.press("Announce this ticket")
    me.page.get_by_label(fr("Winner's name")).fill("Gagnante fictive")
    no_receipt = fr("They have no receipt, and I know that the ticket is theirs")
    for box in me.page.get_by_label(no_receipt).all():
        box.check()
    me.page.get_by_label(fr("Proof of age")).select_option("passport")
    me.look(f"{name}-claim", fr("Who holds this ticket?"))
    me.press("Record the claim")
    me.page.get_by_role("radio", name=envelope, exact=True).check()
    me.press("Pick this envelope")
    me.page.locator(f"[name=card][value='{card}']").check()
    me.fill(witnesses_0="Témoin un", witnesses_1="Témoin deux")
    me.press("Check the card")
    me.look(f"{name}-card", fr("Yes, announce it"))
    me.press("Yes, announce it")


def rehearse(me, tv, smtp):
    me.page.get_by_role("link", name="Légion fictive").click()
    me.press("Start a practice night")
    me.look("practice", fr("No ticket, money or prize here is real."))
    me.sees("ESSAI")
    ticket = re.search(r"E\s(\d+)", me.page.inner_text("main"))[1]
    tv.page.goto(me.page.get_by_role("link", name=fr("TV display")).evaluate("link => link.href"))
    me.go("Till")
    me.page.get_by_role("radio").first.check()
    me.press("Cash")
    me.look("practice-till", fr("Not a real ticket. It wins nothing."))
    me.go("Draw night")
    me.press("Close sales")
    draw(me, "practice", ticket, "3", "AS")
    me.look("practice-won", fr("The jackpot is won!"))
    expect(me.page.get_by_role("link", name=fr("Start the next game"))).to_have_count(0)
    tv.look("practice-tv", fr("No ticket, money or prize here is real."))
    tv.page.close()
    me.go("Home")
    me.press("Put it away")
    me.look("put-away", fr("The practice night is put away. This is the real lottery."))
    expect(me.page.locator(".figure.huge")).to_have_text("0,00 $")
    assert len(smtp.received) == 2


def run_a_paper_night(me):
    me.go("Settings")
    me.page.get_by_role("link", name=fr("Paper rolls")).click()
    me.press("Register a roll")
    me.fill(series="Rouge", first="004001", last="005000")
    me.look("roll", fr("What happens to it now?"))
    me.press("Register")
    me.sees("Rouge 004001–005000")
    me.go("Draw night")
    me.press("Close sales")
    me.look("closed", fr("Count up, then seal"))
    me.press("Enter paper tickets")
    me.fill(last="4030", counted="150,00")
    me.look("paper", fr("Enter these tickets"))
    me.press("Enter these tickets")
    draw(me, "real", "4017", "3", "7H")
    me.look("settled", fr("Week %(number)s is settled", number=1))
    me.page.locator("main a[href*='/prizes/']").first.click()
    # 20% of $150.
    me.look("prize", fr("Pay %(amount)s", amount="30,00 $"))
    me.press("Record the payment")
    me.sees(fr("Receipt to sign"))


def encrypt_backups(me, stick):
    me.go("Settings")
    me.press("Health and backups")
    me.press("Encrypt backups")
    me.fill(passphrase=PASSPHRASE, again=PASSPHRASE)
    me.look("encrypt", fr("Make the recovery sheet"))
    me.press("Make the recovery sheet")
    me.look("sheet", fr("To restore a backup"))
    me.press("I have the sheet: encrypt backups")
    me.look("backups", fr("Passphrase and recovery sheet"))
    wait_for(lambda: all("encrypted" in file.name for file in stick.glob("*.zip")), PATIENCE)


def restore(me, spare, stick):
    file = max(stick.glob("*.zip"))
    assert "backup.zip.age" in zipfile.ZipFile(file).namelist()
    me.page.goto(one_time_link(spare))
    me.press("Restore a backup")
    me.page.get_by_label(fr("Backup file")).set_input_files(file)
    me.press("Send the file")
    me.fill(secret="érable canot")
    me.press("Restore this backup")
    me.look("wrong-passphrase", fr("Nothing was changed."))
    me.fill(secret=PASSPHRASE)
    me.press("Restore this backup")
    me.look("restored", fr("The backup is restored"))
    me.press("Sign in")
    me.fill(email=EMAIL, password=PASSWORD)
    me.press("Sign in")
    me.look("held", fr("Catch up"))


def carry_on(me, spare):
    expect(me.page.locator("main .button.big")).to_have_text(fr("Catch up"))
    me.press("Catch up")
    me.look("catch-up", fr("On record now"))
    for number in me.page.locator("form.next input[type=number]").all():
        number.fill("0")
    me.page.get_by_label(fr("Last week whose draw has really finished")).fill("1")
    for box in me.page.locator("form.next [type=checkbox]").all():
        box.check()
    me.press("Publish this and carry on")
    me.go("Home")
    me.look("week-2", fr("Jackpot in week %(number)s", number=2))
    # 30% of $150, and nothing of the practice night's.
    expect(me.page.locator(".figure.huge")).to_have_text("45,00 $")
    me.go("Books")
    me.look("books", "150,00 $")

    assert spare.listens_on() == {"127.0.0.1"}
    me.go("Settings")
    me.page.get_by_role("link", name=fr("Installation settings")).last.click()
    me.look("waiting", fr("From the backup"))
    me.press("Use them here")
    me.look("moved-in", fr("Close it to the Wi-Fi"))
    assert spare.listens_on() == {"0.0.0.0"}
    me.sees("as@legion.example")


def test_from_the_one_time_link_to_a_restore(installation, spare, smtp, french, tmp_path):
    (stick := tmp_path / "clé USB").mkdir()
    me = french()
    set_up(me, installation)
    set_up_mail(me, smtp)
    let_phones_in(me, installation)
    add_a_stick(me, stick)
    invite_a_helper(me, smtp)
    rehearse(me, french(TV), smtp)
    run_a_paper_night(me)
    encrypt_backups(me, stick)

    # The computer is lost, and the stick isn't.
    installation.cut_power()
    me = french(LAPTOP)
    restore(me, spare, stick)
    carry_on(me, spare)
    for said in (installation.said, spare.said):
        assert "Traceback" not in said and '"level": "error"' not in said
