import os
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connections
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1280, "height": 800}
TV = {"width": 1920, "height": 1080}
MOTION = "no-preference"
LIGHT_AND_DARK = ("light", "dark")

_CHROMIUMS = [
    os.environ.get("CHROMIUM", "chromium"),
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


_AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
_DEFINE_AXE = f"void (window.loadAxe = function () {{ {_AXE}\n}})"
_RUN_AXE = """async () => {
    if (!window.axe && !window.loadAxe) return null;
    if (!window.axe) loadAxe();
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
    const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
    const problems = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
    return document.documentElement.scrollWidth > innerWidth ? [...problems, "Too wide"] : problems;
}"""


def keep_axe(page):
    """From the next page on, the browser has axe compiled already, and runs it only if asked."""
    page.add_init_script(_DEFINE_AXE)


def assert_accessible(page):
    """Axe finds nothing, and the page doesn't scroll sideways."""
    if (problems := page.evaluate(_RUN_AXE)) is None:
        keep_axe(page)
        page.evaluate(_DEFINE_AXE)
        problems = page.evaluate(_RUN_AXE)
    assert problems == [], "\n".join([page.url, *problems])


def screenshot(page, name):
    """Checks the page's accessibility, and saves a picture when SCREENSHOTS names a folder."""
    page.wait_for_load_state()
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True, animations="disabled")
    assert_accessible(page)


def look_in(schemes, page, name):
    """A `screenshot` in each colour scheme. Checking a page again costs far less than a new one."""
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        screenshot(page, f"{name}-{scheme}")


def chromium_path():
    path = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    assert path, "The browser tests need Chromium. Install it, or set CHROMIUM to its path."
    return path


@pytest.fixture(scope="session")
def _chromium():
    # The shell is the same engine with no window round it, so its tabs cost less.
    shell = "CHROMIUM" not in os.environ and shutil.which("chromium-headless-shell")
    path = shell or chromium_path()
    expect.set_options(timeout=20_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()
        # Django keeps a second connection for that loop, which would outlive it and the tests.
        connections.close_all()


@pytest.fixture
def device(_chromium, server):
    """Opens a page on a new device, signed in as `person` if given. A script error fails.

    Motion is painted in software, and axe would measure a colour in mid-fade. So it is reduced,
    unless the test passes `reduced_motion=MOTION`.
    """
    contexts, errors = [], []

    def note_blocked(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_device(person=None, size=PHONE, **options):
        options.setdefault("reduced_motion", "reduce")
        context = _chromium.new_context(base_url=server, viewport=size, **options)
        contexts.append(context)
        if person:
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": person.pages.cookies[name].value, "url": server}
            context.add_cookies([cookie])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", note_blocked)
        return page

    yield open_device
    for context in contexts:
        context.close()
    assert errors == []
