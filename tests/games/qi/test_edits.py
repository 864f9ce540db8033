"""The GM's hand on Qi's sheets."""

from dantian.seat import Campaign

RENAME = 'set Jai "arts.Heavens Lance.name=Sun Spear"'


def test_a_renamed_art_is_followed_by_items_the_scene_and_other_sheets(gm):
    gm('add item Ring kind=treasure modifier=minor "on=Heavens Lance"')
    gm('add item Band kind=treasure "effects=+4 on Heavens Lance"')
    gm("qi reward Jai --item Ring --item Band")
    gm('scene noon --effect "+6 on Heavens Lance"')
    gm('qi learn Han Murk --kind conjurer --free --lays "Dimmed: -2 on Heavens Lance"')
    gm('effect Jai Rage "+2 on Heavens Lance"')
    gm(RENAME)
    gm("qi art Han Murk --at Jai")
    assert gm.result('qi check Jai "Sun Spear" --dr 1')["total"] == 3 + 2 + 2 + 4 + 6 + 2 - 2
    assert "Heavens Lance" not in gm.text("export")


def test_an_item_keeps_naming_an_art_that_another_still_has(gm):
    gm('qi learn Han "Heavens Lance" --kind striker --free')
    gm('add item Band kind=treasure "effects=+4 on Heavens Lance"')
    assert "Han Fei also has Heavens Lance" in gm.text(RENAME)
    assert gm.show("Band")["effects"] == ["+4 on Heavens Lance"]


def test_a_sheet_like_another_is_full_at_its_own_stage(gm):
    gm("add cultivator Pupil stage=copper --like Jai")
    gm("add cultivator Master stage=jade --like Jai")
    gm("copies Jai 1")
    held = [gm.show(name)["qi"] for name in ("Pupil", "Master", "Jai Song 2")]
    assert held == [3 + 2 * 1, 3 + 2 * 5, 3 + 2 * 3]


def test_a_roster_gives_paths_and_arts_as_the_manual_writes_them(gm, tmp_path):
    roster = tmp_path / "roster.csv"
    row = 'Mo,iron,"Path of Ash (fire, death)","Coat (defensive, III); Dart (striker, I)"'
    roster.write_text(f"Name,Stage,Path,Arts\n{row}\n", encoding="utf-8")
    gm("import", roster)
    arts = [(art["name"], art["kind"], art["rating"]) for art in gm.show("Mo")["arts"]]
    assert arts == [("Coat", "defensive", 3), ("Dart", "striker", 1)]


def test_learning_says_what_was_learnt(gm):
    told = gm.text("qi learn Wei Thistle --kind striker --qi wood")
    assert "A new striker art of wood qi, at rating I." in told


def test_a_contest_is_offered_with_what_is_trained(gm):
    with Campaign.open(gm.path) as campaign:
        view = campaign.seat("Zhang Fan").offers()
    ratings = {offer.args["rating"] for offer in view.offers if offer.action == "qi.contest"}
    assert ratings == {"guard", "staff", "fist", "stage"}
    assert "qi.contest" not in view.more


def test_a_quick_foe_cannot_take_a_name_that_is_an_alias(gm):
    gm("set Jai alias=Stranger")
    assert "Stranger" in gm.refused("qi npc stranger")
