"""Redraw the pictures in the README and in the guide. Run: make screenshots

The guide's come from playing its first night in each language, by the names on the screen.
"""

import gettext
import re
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.browser import PHONE, chromium_path
from tests.support.installation import CHECKOUT, PATIENCE, Installation, installed

README = CHECKOUT / "docs/images"
GUIDE = CHECKOUT / "office/static/office/guide"
GAP = 24
SAMPLES = {
    "en": ("Sample Ace", "Sample Winner", "Sample One", "Sample Two", "Red"),
    "fr": ("As exemple", "Gagnant Exemple", "Exemple Un", "Exemple Deux", "Rouge"),
}
# The smallest rectangle that holds some elements, with a margin.
AROUND = """(elements) => {
    const boxes = elements.map((each) => each.getBoundingClientRect());
    const top = Math.min(...boxes.map((box) => box.top)) - 10;
    const bottom = Math.max(...boxes.map((box) => box.bottom)) + 10;
    return { x: 0, y: top + scrollY, width: innerWidth, height: bottom - top };
}"""


def phone(browser: Browser, port: int, **options: object) -> Page:
    page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport=PHONE, **options)
    page.set_default_timeout(PATIENCE * 1000)
    return page


def shot(page: Page, path: str) -> Image.Image:
    page.goto(path)
    page.wait_for_timeout(1500)
    return Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGBA")


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side."""
    step = pictures[0].width + GAP
    sheet = Image.new("RGBA", (step * len(pictures) - GAP, pictures[0].height))
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place * step, 0))
    sheet.save(README / f"{name}.png", optimize=True)


def draw_readme(demo: Installation, page: Page) -> None:
    manager = demo.users["manager"]
    page.goto("/sign-in/")
    page.get_by_label("Email").fill(manager["email"])
    page.get_by_label("Password").fill(manager["password"])
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/staff/**")
    phones = [shot(page, "/l/demo/"), shot(page, "/staff/demo/till/")]
    page.set_viewport_size({"width": 1600, "height": 900})
    save("tv", shot(page, "/l/demo/tv/"))

    lottery = "/api/v1/lotteries/demo/"
    now = demo.insist(lottery)
    envelope = next(n for n in range(1, 53) if n not in now["envelopes_opened"])
    steps = {"close": {}, "draw": {}, "claim": {"name": "Sample"}, "pick": {"envelope": envelope}}
    for name, body in steps.items():
        demo.insist(f"{lottery}weeks/{now['week']}/{name}/", body)
    page.set_viewport_size(PHONE)
    save("phones", *phones, shot(page, "/staff/demo/night/"), shot(page, "/staff/demo/books/"))
    page.close()


class Volunteer:
    """Is told each name in English, and finds it on the screen in their own language."""

    def __init__(self, page: Page, language: str) -> None:
        self.page, self.language = page, language
        folder = CHECKOUT / "lottery/locale"
        self.reads = gettext.translation("django", folder, [language], fallback=True).gettext

    def press(self, name: str) -> None:
        named = {"name": self.reads(name), "exact": True}
        main = self.page.locator("main")
        control = main.get_by_role("button", **named).or_(main.get_by_role("link", **named))
        self.follow(control.first)

    def follow(self, control) -> None:
        with self.page.expect_navigation():
            control.click()

    def field(self, label: str):
        return self.page.get_by_label(self.reads(label)).locator("visible=true").first

    def type(self, answers: dict[str, str]) -> None:
        for label, answer in answers.items():
            self.field(label).fill(answer)

    def picture(self, name: str, parts: str) -> None:
        self.page.evaluate("document.activeElement.blur()")
        self.page.mouse.move(0, 0)
        clip = self.page.locator(parts).evaluate_all(AROUND)
        taken = self.page.screenshot(clip=clip, full_page=True, animations="disabled")
        picture = Image.open(BytesIO(taken)).convert("RGB")
        small = picture.quantize(96, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        (GUIDE / self.language).mkdir(parents=True, exist_ok=True)
        small.save(GUIDE / self.language / f"{name}.png", optimize=True)


def found_organisation(page: Page, link: str) -> None:
    page.goto(link)
    founder = Volunteer(page, "en")
    founder.type(
        {
            "Organisation's name": "Sample Legion",
            "Your name": "Sample",
            "Email address": "sample@legion.example",
            "Choose a password": "three unrelated words",
        }
    )
    founder.press("Create the organisation")


def draw_guide(page: Page, language: str) -> None:
    lottery, winner, first_witness, second_witness, colour = SAMPLES[language]
    you = Volunteer(page, language)
    page.goto(f"/o/sample-legion/new/?language={language}")
    you.press("Nova Scotia")
    you.follow(page.locator("a[href*='preset=atlantic']"))
    you.type({"Name of the lottery": lottery})
    you.field("The minimum age and the help line are right for where we are").check()
    you.press("Put tickets on sale")
    home = page.url
    you.picture("list", "section:has(form[action$='/practice/'])")
    you.press("Register a roll")
    you.type({"Colour or series": colour, "First number": "4001", "Last number": "5000"})
    you.press("Register")

    page.goto(home)
    you.press("Start a practice night")
    you.picture("practice", ".practice, .menu")
    you.press("Put it away")

    page.goto(f"{home}night/")
    you.press("Close sales")
    you.press("Enter paper tickets")
    you.type({"Last number sold": "4120", "Cash counted": "450"})
    you.picture("paper", "main form > div.panel")
    you.press("Enter these tickets")
    you.picture("seal", ".steps, .next")
    you.press("Seal the draw")
    you.type({"Number on the stub": "4077"})
    you.picture("stub", ".steps, .next")
    you.press("Announce this ticket")
    you.type({"Winner's name": winner})
    you.field("Proof of age").select_option("driving licence")
    you.press("Record the claim")
    page.get_by_role("radio", name="17", exact=True).check()
    you.press("Pick this envelope")
    page.locator("[name=card][value='7H']").check()
    you.type({"First witness": first_witness, "Second witness": second_witness})
    you.press("Check the card")
    you.picture("card", ".next")
    you.press("Yes, announce it")
    you.picture("result", "#result")

    page.goto(f"{home}cash/")
    you.follow(page.locator("main a[href*='/cash-ups/']").first)
    you.picture("cash", "main table")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        installed(Path(folder) / "data") as demo,
        sync_playwright() as playwright,
    ):
        demo.up("--demo")
        browser = playwright.chromium.launch(executable_path=chromium_path())
        draw_readme(demo, phone(browser, demo.port))
        # Twice the size at which the guide shows them, so that they print sharply.
        page = phone(browser, demo.port, device_scale_factor=2)
        found_organisation(page, re.search(r"/setup/\S+", demo.said)[0])
        for language in SAMPLES:
            draw_guide(page, language)
        browser.close()


if __name__ == "__main__":
    main()
