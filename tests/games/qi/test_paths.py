def test_shen_wu_goes_from_embers_to_soaring_storms(gm):
    assert gm.show("Shen")["core"] == ["pure"]
    gm("qi found Shen 'Path of Embers' fire")
    gm("qi cultivate Shen air --at Crag --rename 'Path of Soaring Embers'")
    assert gm.show("Shen")["path"] == {"name": "Path of Soaring Embers", "qi": ["fire", "wind"]}
    assert "Thunder Gods Horn" in gm.refused("qi refine Shen fire")
    gm("qi reward Shen --item Thunder")
    gm("qi refine Shen fire --rename 'Path of Soaring Storms'")
    assert gm.show("Shen")["path"] == {
        "name": "Path of Soaring Storms",
        "qi": ["lightning", "wind"],
    }


def test_han_fei_merges_earth_and_water_into_wood(gm):
    gm("qi refine Han water earth --rename 'Path of the Ancestral Forest'")
    han = gm.show("Han")
    assert han["path"] == {"name": "Path of the Ancestral Forest", "qi": ["wood"]}
    assert han["arts"][0]["qi"] == ["wood"]


def test_a_table_can_leave_arts_behind(gm):
    gm("qi refine Han water earth --rule arts_follow=false")
    assert "earth qi" in gm.refused("qi art Han Mud")


def test_the_first_aura_founds_a_path(gm):
    assert gm.pending("qi cultivate Shen shadow --at Crag")["who"] == "Shen Wu"
    assert "Crag is held by Jai Song." in gm("answer Dusk")["lines"]
    assert gm.show("Shen")["path"] == {"name": "Dusk", "qi": ["shadow"]}


def test_a_path_holds_three_types(gm):
    gm("qi cultivate Han fire --at Crag")
    assert "at most three" in gm.refused("qi cultivate Han life --at Crag")
    gm("qi refine Han earth water")
    gm("qi cultivate Han life --at Crag")
    assert gm.show("Han")["core"] == ["wood", "fire", "life"]


def test_the_gm_adds_recipes(gm):
    gm("add recipe Mud qi=earth,water")
    assert "--into" in gm.refused("qi refine Han earth water")
    assert gm.result("qi refine Han earth water --into mud")["gained"] == "mud"


def test_a_recipe_can_take_a_treasure(gm):
    gm("add item Seed kind=treasure")
    gm("add recipe wood qi=earth,water treasure=Seed")
    assert "Seed" in gm.refused("qi refine Han earth water")


def test_refining_never_runs_in_reverse(gm):
    assert "reverse" in gm.refused("qi refine Wei wood --into earth")
    assert "principal" in gm.refused("add recipe fire qi=wood,wind")
    assert "principal" in gm.refused("add item Axe kind=treasure turns.wood=earth")
    gm("add recipe rot qi=wood,death")
    assert "go round" in gm.refused("add item Sun kind=treasure turns.rot=wood")


def test_an_aura_changes_hands(gm):
    gm("qi claim Crag Han")
    assert gm.show("Crag")["holder"] == "Han Fei"
    gm("qi claim Crag")
    assert gm.show("Crag")["holder"] is None


def test_refusals(gm):
    for line, word in {
        "qi found Han Another fire": "walks",
        "qi cultivate Han death --at Crag": "death",
        "qi cultivate Jai fire --at Crag": "already",
        "qi refine Shen pure": "no path",
        "qi refine Han earth fire": "no fire",
        "qi refine Han earth earth": "different",
        "qi refine Wei wood death": "No recipe",
        "add recipe ice qi=water,water": "different",
    }.items():
        assert word in gm.refused(line)


def test_a_house_rule_can_demand_a_refining_technique(gm):
    gm("rules set untrained_refining false")
    for command in ("qi refine Han earth water", "qi cultivate Han fire --at Crag"):
        assert "no refining technique" in gm.refused(command)
    gm("qi learn Han Sieve --kind refining --free")
    assert "Refining technique: Sieve (I)." in gm.text("qi refine Han earth water")


def test_a_scar_that_blocks_the_only_refining_technique_stops_refining(gm):
    gm("qi learn Han Sieve --kind refining --free")
    gm("set Han scars", '[{ name = "Knot", severity = "minor", blocks = ["Sieve"] }]')
    assert "Knot blocks Sieve" in gm.refused("qi refine Han earth water")
