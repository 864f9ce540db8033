import pytest


def stats(sheet):
    return [sheet[key] for key in ("focus", "pyros", "will", "max_will", "pool")]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("player=true", [6, 6, 12, 12, 6]),
        ("", [4, 0, 4, 4, 4]),
        ("focus=5 pyros=3", [5, 3, 8, 8, 5]),
        ("will=20", [4, 0, 20, 20, 4]),
        ("will=1 aside=3", [4, 0, 1, 4, 1]),
        ("max_will=2", [4, 0, 2, 2, 4]),
    ],
)
def test_what_a_sheet_leaves_out(gm, fields, expected):
    gm(f"add entity New {fields}")
    assert stats(gm.show("New")) == expected


def test_will_and_pyros_are_house_rules(start):
    gm = start("""
        game = "flamepunk"
        rules = { will_per_focus = 2, will_per_pyros = 3, player_pyros = 5, other_pyros = 1 }
        entities = [{ name = "Hero", player = true }, { name = "Extra" }]
    """)
    assert gm.show("Hero")["will"] == 2 * 6 + 3 * 5
    assert gm.show("Extra")["will"] == 2 * 4 + 3 * 1
    gm("rules set will_per_pyros 0")
    assert stats(gm.show("Hero")) == [6, 5, 12, 12, 6]


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("set Guard standing.defence=gaurd", "gaurd"),
        ("set Guard standing.defense=Shield", "defence"),
        ("set Ash max_will 3", "max_will"),
        ("set Ash zone Porch", "elemental"),
        ("set Ash at Cellar", "Cellar"),
        ("set Ash defences=None", "not defending"),
        ("set Grate size inferno", "size of flame"),
        ("add pathway Loop between=Porch,Porch", "different"),
        ("remove Porch", "still names"),
        ("rules set grades 9,3", "above"),
    ],
)
def test_impossible_sheets_are_refused(gm, line, word):
    assert word in gm.refused(line)


@pytest.mark.parametrize(
    ("defence", "going"), [(0, "clear"), (1, "difficult"), (3, "difficult"), (4, "guarded")]
)
def test_a_pathway_is_named_for_its_ends_and_graded(gm, defence, going):
    gm(f"set Porch-Stair defence {defence}")
    assert gm.show("Porch-Stair")["going"] == going


def test_a_node_takes_its_pathways_with_it(gm):
    gm("remove Roof")
    assert [way["name"] for way in gm("show")["pathways"]] == ["Porch-Stair", "Stair-Loft"]


def test_a_pathway_needs_no_name_and_keeps_its_ends_aliases(gm):
    gm("add pathway between=Porch,Roof defence=1")
    gm("set Roof alias=Somewhere")
    assert gm.show("Porch-Roof")["going"] == "difficult"
    assert "Roof" not in gm.text("show --as Ash")
    gm("remove Roof alias")
    assert "Somewhere" not in gm.text("show --as Ash")


def test_a_foe_in_one_line_stands_with_the_players_and_can_be_hurt(gm):
    gm("flamepunk npc Dog 7 --will 9 --attack Bite --hits 4,5,6 --reflex Twist")
    assert (
        gm.result("flamepunk attack Dog Bite Ash --spend 1 --dice 4 --choose none")["damage"] == 1
    )
    assert gm.result("flamepunk damage Dog 4") == {"will": 5}
    gm("flamepunk damage Dog 5")
    assert (gm.show("Dog")["status"], gm.show("Dog")["pool"]) == ("out", 0)
    gm("add entity Birch player=true at=Roof")
    assert "--at" in gm.refused("flamepunk npc Cat")


def test_a_copy_has_none_of_its_patterns_history(gm):
    gm("flamepunk attack Ash Jab Guard --spend 2 --dice 5,5 --effect trip --raise 0 --choose none")
    gm("copies Guard 1")
    gm("add entity Twin --like Ash")
    guard, twin = gm.show("Guard 2"), gm.show("Twin")
    assert (guard["will"], guard["conditions"], twin["pool"], twin["tricks"]) == (10, [], 6, {})


@pytest.mark.parametrize("name", ["Ash", "Guard"])
def test_a_printed_sheet_pastes_back(gm, written, name):
    gm(f"set {name} 'traits=Keen: +1 die on move; 4s hit'")
    gm("set", name, 'defences={ name = "Duck", cost = 2, removes = 3 }')
    gm("set", name, 'attacks+={ name = "Feint", damage = false }')
    before, page = gm.show(name), written(gm.text(f"show {name}"), "page.txt")
    gm(f"remove {name}")
    gm("import", page)
    assert gm.show(name) | {"unmet": False} == before


def test_failures_can_be_written_in_words(start, sheets):
    written = 'retries = { "move from Porch to Stair" = 2, "Pick a lock" = 1 }'
    gm = start(sheets.replace('defences = ["Duck"]', written))
    gm("set Stair name=Steps")
    assert gm.result("flamepunk move Ash Steps --spend 3 --dice 5,5,5")["hits"] == 3 - 2
    assert [retry["task"] for retry in gm.show("Ash")["retries"]] == ["Pick a lock"]


def test_the_attack_that_the_text_names_slows_without_being_told_to(gm):
    gm("set Ash 'attacks+=Inflict Slowdown'")
    blow = gm.result("flamepunk attack Ash Inflict Guard --spend 2 --dice 6,6 --choose none")
    assert (blow["slowed"], blow["damage"]) == (2, 0)


@pytest.mark.parametrize(
    "form", ['Name,Attacks,Defences\nNew,"{}","{}"', "Name: New\nAttacks: {}\nDefences: {}"]
)
@pytest.mark.parametrize(
    "lance",
    [
        "4-6, +1, x2",
        "4+, x2, +1 damage",
        "hits 4-6, +1, x2",
        "hits on 4, 5 or 6, +1, x2",
        "hits 4 5 6, add 1, multiply 2",
    ],
)
def test_traits_are_read_as_they_are_jotted(gm, tmp_path, form, lance):
    path = tmp_path / ("new.csv" if "," in form else "new.txt")
    path.write_text(form.format(f"Lance ({lance}); Jab", "Flicker (cost 1 removes 2)"))
    gm("import", str(path))
    sheet = gm.show("New")
    lance, jab = sheet["attacks"]
    assert (lance["hits"], lance["add"], lance["multiply"]) == ([4, 5, 6], 1, 2)
    assert (jab["name"], jab["hits"]) == ("Jab", [5, 6])
    assert sheet["defences"] == [{"name": "Flicker", "cost": 1, "removes": 2}]


def test_an_attack_can_be_added_in_words_and_other_brackets_stay_in_its_name(gm):
    gm("set Imp 'attacks+=Lash (+2)' 'attacks+=Claw (left)'")
    _, lash, claw = gm.show("Imp")["attacks"]
    assert (lash["name"], lash["add"], claw["name"]) == ("Lash", 2, "Claw (left)")


def pathways(gm, *options):
    return {pathway["name"] for pathway in gm("show", *options)["pathways"]}


def test_a_pathway_that_is_called_after_its_nodes_follows_them(gm):
    gm("add pathway 'Back way' between=Stair,Roof")
    gm("add pathway between=porch,loft")
    gm("set Stair name Ramp")
    gm("set Porch name Step")
    assert pathways(gm) == {"Step-Ramp", "Ramp-Loft", "Loft-Roof", "Back way", "Step-Loft"}
    gm("undo")
    assert "Porch-Ramp" in pathways(gm)


def test_a_pathway_gives_away_neither_name_of_a_node_with_an_alias(gm):
    gm("set Stair name Crypt")
    gm("set Crypt alias=Door")
    assert pathways(gm, "--as", "Ash") == {"Porch-Door"}
    gm("set Porch name Step")
    assert pathways(gm, "--as", "Ash") == {"Step-Door"}
    gm("remove Crypt alias")
    assert pathways(gm, "--as", "Ash") == {"Step-Crypt"}


def test_a_comma_in_brackets_does_not_part_two_attacks(gm):
    gm("add entity Gnat pool=3")
    gm("set Gnat", "attacks=Lash (4+, +2), Jab")
    found = [(attack["name"], attack["hits"]) for attack in gm.show("Gnat")["attacks"]]
    assert found == [("Lash", [4, 5, 6]), ("Jab", [5, 6])]
