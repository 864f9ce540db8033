"""What a page in Chromium must be like."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "bypass_csp": True}
CUT_OFF = """() => [...document.querySelectorAll("body, body :not(svg *, input, textarea, select)")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
    .map((each) => each.outerHTML.slice(0, 80))"""


def faults(page):
    """Whatever axe objects to, and whatever is wider than the window."""
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found] + page.evaluate(CUT_OFF)
