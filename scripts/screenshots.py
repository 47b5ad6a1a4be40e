"""Redraw the README's pictures from the sample data. Run: make screenshots"""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.support.browser import PHONE, chromium_path
from tests.support.installation import CHECKOUT, Installation, installed

FOLDER = CHECKOUT / "docs" / "images"
GAP = 24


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
    sheet.save(FOLDER / f"{name}.png", optimize=True)


def draw(demo: Installation, page: Page) -> None:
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


FOLDER.mkdir(exist_ok=True)
with (
    tempfile.TemporaryDirectory() as folder,
    installed(Path(folder) / "data") as demo,
    sync_playwright() as playwright,
):
    demo.up("--demo")
    browser = playwright.chromium.launch(executable_path=chromium_path())
    draw(demo, browser.new_page(base_url=f"http://127.0.0.1:{demo.port}", viewport=PHONE))
    browser.close()
