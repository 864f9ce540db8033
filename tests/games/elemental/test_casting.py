import pytest

THROW = "elemental cast Ana earth --delivery thrown"


def made(gm):
    return {matter["name"]: matter for matter in gm("show")["matter"]}


def test_four_or_more_is_a_success(gm):
    assert gm.result("elemental cast Bo air --matter 0 --dice 1,3,4,5,6")["successes"] == 3


def test_without_a_success_nothing_is_made(gm):
    assert not gm.result("elemental cast Ana earth --totals 0")["created"]
    assert made(gm) == {}


@pytest.mark.parametrize(
    ("defence", "rule", "hit"),
    [(2, "false", ["Guard"]), (3, "false", []), (3, "true", ["Guard"]), (4, "true", [])],
)
def test_what_is_not_spent_on_matter_must_beat_the_defence(gm, defence, rule, hit):
    cast = gm.result(f"{THROW} --at Guard --matter 1 --totals 5,{defence} --rule ties_hit={rule}")
    assert (cast["attack"], cast["hit"], cast["created"]) == (3, hit, True)


def test_each_member_of_a_group_defends_alone(gm):
    assert gm.result(f"{THROW} --at Watch --matter 2 --totals 5,2,1")["hit"] == ["Archer"]


def test_a_linked_target_defends_too(gm):
    cast = gm.result(f"{THROW} --at Guard --link Hippo --matter 4 --totals 7,4,0")
    assert cast["hit"] == ["Hippo"]


def test_options_come_out_of_the_attack_and_the_spared_do_not_defend(gm):
    spell = "earth --form stone --at Watch --spare Guard --delivery fired --matter 2"
    cast = gm.result(f"elemental cast Ana {spell} --totals 8,0")
    assert (cast["attack"], cast["hit"]) == (8 - 1 - 2 - 3, ["Archer"])


@pytest.mark.parametrize("delivery", ["touch", "BodyTouch"])
def test_a_stopped_touch_spell_fails(gm, delivery):
    spell = f"elemental cast Ana earth --at Guard --delivery {delivery} --matter 1"
    assert not gm.result(f"{spell} --totals 4,2")["created"]
    assert made(gm) == {}
    assert gm.result(f"{spell} --totals 4,1")["hit"] == ["Guard"]


def test_a_sheet_without_a_defence_rolls_the_house_pool(gm):
    rolls = gm(f"{THROW} --at Bo --matter 1 --totals 3,0 --rule unlisted_dice=6")["rolls"]
    assert rolls[1]["notation"] == "6d6>=4"


def test_the_caster_divides_after_seeing_the_roll(gm):
    assert gm.pending(f"{THROW} --at Guard --totals 6")["who"] == "Ana"
    assert "least is 1" in gm.refused("answer 0")
    assert "most is 5" in gm.refused("answer 6")
    cast = gm.result("answer 2 --totals 0")
    assert (cast["matter"], cast["value"], cast["attack"]) == (2, 12, 3)


def test_an_option_can_be_dropped_after_the_roll(gm):
    question = gm.pending("elemental cast Ana earth --at Guard --delivery fired --totals 4")
    assert question["options"] == ["as declared", "thrown"]
    assert gm.result("answer thrown --choose 1 --totals 0")["attack"] == 2


@pytest.mark.parametrize(("successes", "length"), [(1, 1), (3, 9)])
def test_a_roll_that_falls_short_of_the_matter_says_so(gm, successes, length):
    asked = gm.pending(f"elemental cast Ana earth --block 1x2 --matter 5 --totals {successes}")
    assert asked["options"] == ["smaller", "let go"]
    assert "falls short" in gm.text("log -n 1")
    assert gm.result("answer smaller")["volume"] == 1 * 2 * length


def test_dropping_an_option_keeps_the_matter_that_was_wished_for(gm):
    spell = "elemental cast Ana earth --form stone --block 1x2 --matter 2 --totals 3"
    assert gm.result(spell, "--choose", "not stone")["volume"] == 1 * 2 * 9


def test_a_short_roll_can_make_a_smaller_shape_or_nothing(gm):
    spell = "elemental cast Ana earth --block 2x3x3 --totals 1"
    assert not gm.result(spell, "--choose", "let go")["created"]
    assert gm.result(f"{spell} --choose smaller")["volume"] == 1 * 1.5 * 1.5


def test_a_short_roll_can_settle_for_one_target(gm):
    question = gm.pending(f"{THROW} --at Watch --totals 2")
    assert question["options"] == ["only Guard", "only Archer", "let go"]
    rolls = gm("answer", "only Archer", "--totals", "0")["rolls"]
    assert rolls[-1]["label"] == "Archer's defence"


def test_one_success_cannot_cover_anyone(gm):
    cast = gm.result(f"{THROW} --at Guard --matter 1 --totals 1")
    assert (cast["created"], cast["hit"]) == (False, [])


def test_a_ring_allows_no_dodge_and_has_no_roof(gm):
    cast = gm.result("elemental cast Ana earth --form stone --around Guard --matter 1 --totals 3")
    assert (cast["held"], cast["volume"]) == (["Guard"], (3 * 3 - 2.5 * 2.5) * 2)


@pytest.mark.parametrize(("dodge", "held"), [(1, ["Guard"]), (2, [])])
def test_sealing_allows_a_dodge(gm, dodge, held):
    spell = "earth --form stone --around Guard --sealed --matter 1"
    cast = gm(f"elemental cast Ana {spell} --totals 5,{dodge}")
    assert cast["rolls"][1]["notation"] == "2d6>=4"
    assert cast["result"]["held"] == made(gm)["Stone shell"]["encloses"] == held


def test_the_willing_do_not_dodge(gm):
    spell = "earth --form stone --around Bo --sealed --willing --matter 1"
    assert gm.result(f"elemental cast Ana {spell} --totals 3")["held"] == ["Bo"]


def test_loose_earth_holds_no_one(gm):
    assert gm.result("elemental cast Ana earth --around Guard --matter 1 --totals 2")["held"] == []


def test_a_zone_reaches_everyone_named_in_it(gm):
    spell = "fire --zone --at Watch --at Hippo --delivery envelops --matter 10"
    assert gm.result(f"elemental cast Ana {spell} --totals 13,1,2,0")["hit"] == ["Guard", "Hippo"]


def test_dispersed_matter_is_larger_and_harmless(gm):
    cast = gm.result("elemental cast Ana water --dispersed --matter 1 --totals 2")
    assert (cast["value"], cast["volume"], cast["harmless"]) == (12, 64, True)


@pytest.mark.parametrize(
    ("spell", "nature", "seconds"),
    [
        ("earth", "slumps", None),
        ("earth --form stone", "keeps its shape", None),
        ("earth --dispersed", "drifts", 60),
        ("water", "flows", None),
        ("water --form ice", "keeps its shape", None),
        ("water --with fire --form steam", "drifts", 60),
        ("air", "drifts", 60),
        ("air --rule drift_seconds=20", "drifts", 20),
        ("air --form cohesion", "keeps its shape", None),
        ("air --with water --form liquid", "flows", None),
        ("fire --lasts 15", "burns out", 15),
    ],
)
def test_matter_follows_its_nature(gm, spell, nature, seconds):
    gm(f"elemental cast Ana {spell} --matter 0 --totals 2")
    (matter,) = made(gm).values()
    assert (matter["nature"], matter["seconds_left"]) == (nature, seconds)


@pytest.mark.parametrize("element", ["fire", "air"])
def test_fire_and_air_in_a_wind_are_gone_at_once_but_their_effects_stay(gm, element):
    gm("set encounter wind=true")
    assert gm.result(f"elemental cast Ana {element} --totals 1 --leaves Scars")["created"]
    assert made(gm) == {}
    assert gm.show("Scars")["place"] == "Field"


def test_matter_of_one_kind_is_numbered(gm):
    for _ in range(2):
        gm("elemental cast Ana earth --totals 1")
    assert list(made(gm)) == ["Earth block", "Earth block 2"]


def test_dismissing_uses_the_same_amounts_and_needs_no_source(gm):
    gm("elemental source earth 0")
    spell = "elemental dismiss Ana earth --block 1x2 --matter 1 --totals 2"
    assert gm.result(spell)["volume"] == 1 * 2 * 5
    assert gm.result(f"{spell} --dispersed")["volume"] == 1 * 2 * 9
    assert "source" in gm.refused(f"{spell} --rule dismissal_needs_source=true")


def test_dismissing_can_be_a_spell_of_its_own(gm):
    spell = "elemental dismiss Ana earth --totals 1 --rule create_dismisses=false"
    assert "does not know Dismiss Earth" in gm.refused(spell)
    gm("set Ana dismisses.earth=3")
    assert gm(spell)["rolls"][0]["notation"] == "3d6>=4"


def test_created_matter_is_dismissed_in_part_or_whole(walled):
    assert not walled.result("elemental dismiss Ana earth --of Wall --block 1x1x2 --totals 1")[
        "gone"
    ]
    assert walled.show("Wall")["volume"] == 12 - 2
    assert walled.result("elemental dismiss Ana earth --of Wall --totals 2")["gone"]
    assert made(walled) == {}


def test_dismissal_must_match_the_matter(walled):
    assert "does nothing" in walled.refused("elemental dismiss Ana air --of Wall")
    assert "not dispersed" in walled.refused("elemental dismiss Ana earth --of Wall --dispersed")


def test_an_enclosure_takes_the_matter_that_gives_its_captive_room(gm):
    # One matter success gives 2.5 m inside, and two give 4 m.
    gm("rules set least_room 3")
    assert gm.result("elemental plan Ana earth --around Guard")["needed"] == 3
    short = gm.result("elemental cast Ana earth --around Guard --matter 2 --totals 2")
    assert not short["created"]


def test_the_caster_is_told_when_the_source_limits_the_matter(gm):
    gm("elemental source earth 10")
    asked = gm.pending("elemental cast Ana earth --block 1x1 --totals 8")
    assert "The source allows at most 2." in asked["question"]


def test_a_dismissal_takes_only_what_lies_within_it(gm):
    gm("add matter Long element=earth forms=stone 'shape=wall 0.5x29x2' witnessed=true")
    assert not gm.result("elemental dismiss Ana earth --of Long --block 3.1x3.1x3.1 --totals 3")[
        "gone"
    ]
    assert gm.show("Long")["volume"] == 29 - 0.5 * 3.1 * 2
    whole = gm.result("elemental dismiss Ana earth --of Long --totals 8")
    assert (whole["gone"], whole["matter"]) == (True, 7)


@pytest.mark.parametrize(("defence", "hit"), [(2, ["Guard"]), (3, [])])
def test_dismissing_as_an_attack(gm, defence, hit):
    spell = f"dismiss Ana air --at Guard --delivery enveloping --matter 1 --totals 5,{defence}"
    dismissed = gm.result(f"elemental {spell}")
    assert (dismissed["attack"], dismissed["hit"]) == (5 - 1 - 1, hit)


def test_plain_rolls(gm):
    dodged = gm("elemental check Guard dodge --needs 2 --dice 4,3")
    assert dodged["result"] == {"successes": 1, "passed": False}
    gm("set Archer attack=2")
    assert gm.result("elemental attack Archer Guard --dice 4,5,6,1,1,1")["hit"]
    assert not gm.result("elemental attack Archer Guard --dodge --dice 4,5,6,6")["hit"]


def test_a_foe_in_one_line_fights_and_takes_damage(gm):
    gm("elemental npc Thug 3 --hp 6 --creates fire=5")
    gm("set Thug counters.hp-=4")
    gm("copies Thug 1")
    assert gm.show("Thug")["counters"]["hp"]["value"] == 2
    rolls = gm("elemental cast Thug fire --at 'Thug 2' --delivery thrown --matter 1 --totals 3,0")
    assert [roll["notation"] for roll in rolls["rolls"]] == ["5d6>=4", "3d6>=4"]
    assert "2 of 6" in gm.text("elemental status")


def test_a_name_that_is_gone_never_reaches_its_numbered_twin(gm):
    for _ in range(2):
        gm("elemental cast Ana earth --form stone --wall 0.5x1x2 --totals 2")
    dismiss = "elemental dismiss Ana earth --of 'Stone wall' --totals 1"
    assert gm.result(dismiss)["gone"]
    gm.refused(dismiss)
    assert list(made(gm)) == ["Stone wall 2"]


def test_an_attack_is_thrown_unless_it_says_otherwise_and_its_post_tells_what_matters(gm):
    post = gm.text("elemental cast Ana fire --at Guard --matter 1 --totals 5,1 --format markdown")
    assert "thrown at Guard" in post
    assert "3 attack" in post
    assert "across" not in post


def test_spells_are_read_as_they_are_jotted(gm, tmp_path):
    path = tmp_path / "post.txt"
    path.write_text("Name: Cy\nCreate Earth: master, +1\n\nName: Di\nSpells: Water 7, Air 5d")
    gm("import", str(path))
    assert gm.show("Cy")["creates"] == {"earth": {"rank": "master", "characteristic": 1}}
    assert gm.show("Di")["creates"] == {"water": 7, "air": 5}


@pytest.mark.parametrize(("dodge", "held"), [(0, ["Lookout"]), (1, [])])
def test_a_dodge_out_of_a_seal_needs_a_success(start, dodge, held):
    line = "elemental cast Tiye earth --form stone --around Lookout --sealed --matter 1"
    assert start("elemental").result(f"{line} --totals 3,{dodge}")["held"] == held


def test_one_side_of_a_creature_follows_its_size(start):
    gm, line = start("elemental"), "elemental plan Tiye earth --beside Lookout"
    assert gm.result(line)["matter"] == 0
    gm("set Lookout size=10")
    assert gm.result(line)["matter"] == 10
    assert "too small" in gm.refused(f"{line} --block 0.25x2.5x1.25")
