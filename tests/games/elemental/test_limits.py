import pytest


@pytest.mark.parametrize(
    ("spell", "told"),
    [
        ("air --form hot", "--with fire"),
        ("air --form liquid", "--with water"),
        ("water --form hot", "--with fire"),
        ("water --form steam", "--with fire"),
        ("air --with fire --form steam", "water heated by fire"),
        ("water --with earth --form concentrated", "never concentrated"),
        ("fire --with air --form cold", "never cold"),
        ("fire --with water --form liquid", "never liquid"),
        ("air --form stone", "--with earth"),
        ("earth --with earth", "two different"),
        ("water --form ice --form acid", "at once"),
        ("air --with fire --form hot --form cold", "at once"),
        ("water --form ice --dispersed", "too thin"),
        ("earth --inside creature", "inside a creature"),
        ("water --form poison --inside creature", "inside a creature"),
        ("water --form ice --inside solid", "No solid"),
        ("air --inside solid", "no room"),
        ("air --inside water --ruling forbid", "The GM rules"),
        ("earth --delivery thrown", "never ranged"),
        ("earth --around Guard --delivery fired", "never ranged"),
        ("earth --at Watch --delivery touch", "one target"),
        ("earth --at Hippo --delivery thrown --matter 2", "takes 3"),
        ("earth --block 3x3x3 --matter 1", "value of 8"),
        ("earth --zone", "rolls only 8d"),
        ("earth --matter 8", "rolls only 8d"),
        ("earth --modifier curse=-8", "no dice"),
        ("earth --modifier 2", "one label and one value"),
        ("earth --around Guard --block 1x1x2", "too little room"),
        ("earth --around Guard --matter 1 --rule least_room=3", "too little room"),
        ("earth --around Guard --block 3x3x0.01", "2 m high"),
        ("earth --around Guard --wall 0.1x7x0.5", "2 m high"),
        ("earth --around Hippo --block 6x6x3", "4 m high"),
        ("earth --around Hippo --block 2x2x9", "2 m across"),
        ("earth --willing", "no target"),
        ("earth --around Guard --ball 2.5", "--sealed"),
        ("earth --around Guard --sealed --wall 0.5x2", "cannot seal"),
        ("earth --at Guard --around Archer", "attacks, surrounds or walls off"),
        ("earth --sealed", "--around"),
        ("earth --link Guard", "first target"),
        ("earth --spare Guard", "one of a group"),
        ("earth --at Guard --link Guard --delivery thrown", "cannot be linked"),
        ("earth --at Guard --spare Guard --delivery thrown", "Every target is spared"),
        ("fire --zone --block 1x1x1", "not both"),
        ("fire --zone --around Guard", "covers everything"),
        ("earth --block 1x1x1.00000001", "too fine"),
    ],
)
def test_a_refusal_names_the_limit(gm, spell, told):
    assert told in gm.refused(f"elemental cast Ana {spell}")


@pytest.mark.parametrize(
    "spell",
    [
        "air --form gas --form poison --form cold",
        "air --form wind",
        "air --with fire --form hot",
        "water --form acid --form cold",
        "fire --form hotter --form spread",
        "air --inside air",
        "water --inside water",
        "earth --form stone --inside water",
        "earth --inside creature --ruling allow",
        "air --inside solid --rule fluids_enter_solids=true",
    ],
)
def test_what_the_elements_can_do(gm, spell):
    assert gm.result(f"elemental cast Ana {spell} --matter 0 --totals 4")["created"]


def test_a_player_can_ask_for_the_standing_ruling_before_casting(gm):
    ask = "elemental cast Ana air --inside solid --matter 0 --totals 1 --what-if --as Ana"
    assert "no room" in gm.refused(ask)
    gm("set encounter rulings.solid=allow")
    assert gm.result(ask)["created"]
    assert gm("show")["matter"] == []


def test_combining_needs_both_spells_and_both_sources(gm):
    assert "Create Fire" in gm.refused("elemental cast Bo air --with fire")
    gm("elemental source fire 0")
    hot = "elemental plan Ana air --with fire --form hot"
    assert "no natural source of fire" in gm.refused(hot)
    assert gm.result(f"{hot} --rule combining_needs_both_sources=false")["needed"] == 2


def test_a_wheelbarrow_is_no_source_for_a_great_block(gm):
    gm("elemental source earth 0.1")
    assert "source of earth is too small" in gm.refused("elemental plan Ana earth --block 10x10x10")
    assert gm.result("elemental plan Ana earth --block 0.1x1x1")["volume"] == 0.1
    assert 0.09 < gm.result("elemental plan Ana earth")["volume"] <= 0.1


def test_the_source_caps_the_matter_that_can_be_chosen(gm):
    gm("elemental source earth 10")
    gm.pending("elemental cast Ana earth --block 1x2 --totals 8")
    assert "most is 1" in gm.refused("answer 2")


def test_burning_oil_serves_against_individuals_and_not_groups(gm):
    gm("elemental source fire makeshift")
    assert gm.result("elemental plan Ana fire --at Guard --link Archer")["needed"] == 3
    assert "not groups" in gm.refused("elemental plan Ana fire --at Watch")
    assert "too small" in gm.refused("elemental plan Ana fire --block 1x1x2")
    assert (
        gm.result("elemental plan Ana fire --block 1x1x2 --rule makeshift_volume=2")["volume"] == 2
    )


def test_an_impotent_element_needs_a_source_that_the_caster_brings(gm):
    gm("elemental rate fire impotent")
    assert "source that Ana brings" in gm.refused("elemental plan Ana fire")
    assert gm.result("elemental plan Ana fire --rule impotent_needs_brought=false")["dice"] == 8
    gm("elemental source fire 5 --brought-by Ana")
    assert gm.result("elemental plan Ana fire")["dice"] == 8


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("elemental begin Beach --dominance earth=1,water=2", "At most one"),
        ("elemental begin Beach --source earth", "ELEMENT=VALUE"),
        ("set encounter dominance.air=1 dominance.fire=1", "At most one"),
        ("elemental rate air 5", "most is 4"),
        ("set Ana creates.air={characteristic=4}", "most is 3"),
        ("add matter Slush element=fire forms=ice", "never cold"),
        ("add matter Lump element=earth shape=lump", "Write a shape"),
        ("add matter Lump element=earth 'shape=block 1x2'", "every measure"),
        ("add matter Lump element=earth 'shape=block 1x1x1' dismissed=1", "has been dismissed"),
        ("add group guard", "its own"),
    ],
)
def test_impossible_sheets_are_refused(gm, line, told):
    assert told in gm.refused(line)


def test_mist_takes_from_its_source_only_the_water_that_is_in_it(gm):
    gm("elemental source water 8")
    assert gm.result("elemental plan Ana water --dispersed --block 3x3x3")["volume"] == 8 * 1.5**3
    assert "too small" in gm.refused("elemental plan Ana water --dispersed --block 3x3x3.1")


def test_what_a_source_yields_is_a_house_rule(gm):
    gm("elemental source earth 4")
    assert "too small" in gm.refused("elemental plan Ana earth --block 2x2x2")
    assert gm.result("elemental plan Ana earth --block 2x2x2 --rule source_yield=2")["volume"] == 8


@pytest.mark.parametrize("standing", ["short=smaler", "option=thrown", "invoke=Luck"])
def test_a_misspelt_standing_answer_is_refused(gm, standing):
    gm("set Ana standing.short=smaller 'standing.options=not stone' standing.matter=1")
    gm.refused(f"set Ana standing.{standing}")
