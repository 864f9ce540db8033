"""Questions in real Chromium: an answer that is refined, luck, and a foe made to measure."""

from playwright.sync_api import expect

from tests.web.looks import faults

PATIENT = {"timeout": 60_000}


def test_a_first_answer_asks_for_a_better_until_it_is_stopped(start, serve, visit):
    gm = start("unending")
    gm("unending check Lan Survival --totals 9")
    page = visit(serve(gm)["GM"] + "plans")
    form = page.locator("form", has_text="Compare plans")
    form.locator("[name=A]").fill("unending cycle Lan --at Heron --aspect water\n" * 2)
    form.locator("[name=until]").fill("anam>=90")
    held = []
    page.route("**/refine?*", lambda route: held.append(route))
    with page.expect_request("**/refine?*", **PATIENT):
        form.get_by_role("button", name="Compare", exact=True).click()
    method = form.get_by_text("Simulated with")
    expect(form.get_by_text("being refined")).to_be_visible()
    # The first step only glances at an exact answer, so a second is always asked for.
    second = page.request.get(held[0].request.url, headers={"X-Fragment": "1"}, **PATIENT)
    assert "Simulated with" in second.text()
    assert faults(page) == []
    form.get_by_role("button", name="Stop here").click()
    expect(form.get_by_text("being refined")).to_have_count(0)
    expect(method).to_be_visible()
    held[0].abort()
    page.get_by_role("button", name="Weigh their luck").click()
    expect(page.get_by_text("Lan Yue's dice have run very well")).to_be_visible()


def test_one_tap_makes_a_change_that_match_found(start, serve, visit):
    gm = start("unending")
    for name in ("Lan Yue", "Gu Wen"):
        gm("set", name, "anam=0", "attack=20d10s7", "stress.physical=2", "standing.spend=no")
    found = gm.result('unending match "Lan Yue" "Gu Wen" --chance 20')["changes"][0]
    page = visit(serve(gm)["GM"] + "act/unending.match?f.hero=Lan+Yue&f.foe=Gu+Wen&f.chance=20")
    change = page.get_by_role("button", name="Make this change").first
    expect(change).to_be_visible(**PATIENT)
    expect(page.get_by_text("being refined")).to_have_count(0, **PATIENT)
    change.click()
    expect(page.locator("#toast")).to_contain_text("Gu Wen")
    wins = gm.odds('unending duel "Lan Yue" "Gu Wen"')["winner"]["distribution"]["Lan Yue"]
    assert abs(wins - found["chance"]) <= found["error"] + 1e-9
