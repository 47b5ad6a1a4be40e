"""Pages that follow a live feed, in a browser."""

from playwright.sync_api import expect


def watch(device, path, **options):
    page = device(**options)
    page.goto(f"/l/legion/{path}")
    expect(page.locator("html")).to_have_attribute("data-feed", "live")
    return page


def open_refreshed(page, path):
    """A live page fetches itself again as its feed connects. This waits until it has."""
    page.add_init_script(
        "document.addEventListener('live:refreshed', () => (document.body.dataset.fresh = 1))"
    )
    page.goto(path)
    expect(page.locator("body")).to_have_attribute("data-fresh", "1")


def on_stage(screens, words):
    for screen in screens:
        expect(screen.locator("#stage")).to_contain_text(words)


def listen(page):
    """From now on, `page.evaluate("said")` is all that a screen reader has been given to say."""
    page.evaluate(
        """() => {
            window.said = [];
            for (const region of document.querySelectorAll("[aria-live]")) {
                const hear = () => region.textContent && said.push(region.textContent);
                new MutationObserver(hear).observe(region, { childList: true, subtree: true });
            }
        }"""
    )
