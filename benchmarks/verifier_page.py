"""How long the one-page verifier takes on a slow phone. Run: python -m benchmarks.verifier_page"""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.verifier import busy_year
from tests.support import proofs
from tests.support.browser import PHONE, chromium_path

PAGE = Path(__file__).parents[1] / "public_site" / "proof" / "verifier.html"
SLOWED, RUNS, TARGET = 4, 5, 3.0


def usual_year() -> proofs.Chain:
    chain = proofs.Chain(ticket_method="server")
    for week in range(52):
        chain.seal([["red", 90 * n, 90 * n + 80] for n in range(week * 20, (week + 1) * 20)])
        chain.draw(proofs.RANDOM).forfeit().turn().settle()
    return chain


def seconds(browser: Browser, proof: Path) -> float:
    """From opening the page in a new profile until its verdict is shown."""
    with browser.new_context(
        viewport={"width": PHONE["width"], "height": PHONE["height"]}
    ) as phone:
        page = phone.new_page()
        phone.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
        started = time.monotonic()
        page.goto(PAGE.as_uri())
        page.set_input_files("#file", proof)
        page.evaluate("""() => new Promise((shown) => {
            const look = () => document.querySelector("[data-verdict]:not([data-verdict=busy])")
                ? setTimeout(shown) : requestAnimationFrame(look);
            document.forms[0].requestSubmit();
            look();
        })""")
        taken = time.monotonic() - started
        assert page.get_attribute("#verdict", "data-verdict") == "holds"
        return taken


if __name__ == "__main__":
    cases = {"52 weeks of 20 ranges each": usual_year, "52 weeks of 2,000 ranges each": busy_year}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path())
        for name, build in cases.items():
            size = (file := Path(folder) / "proof.json").write_bytes(proofs.as_file(build().events))
            times = [seconds(chromium, file) for _ in range(RUNS)]
            print(
                f"{name}: {size / 2**20:.1f} MB, median {median(times):.1f} s, "
                f"worst {max(times):.1f} s (target {TARGET:.0f} s)"
            )
