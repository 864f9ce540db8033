"""A drafted ballot holds a week's real options."""

from tests.sheets import QUEST


def drafted(gm):
    lines = gm.text("ballot --draft").splitlines()
    return [line.removeprefix("[ ] ") for line in lines if line.startswith("[ ]")]


def test_each_option_brings_something_nearer(gm):
    gm("set Kong player=false")
    gm("set Zi stress.mental=1")
    assert drafted(gm) == [
        "Cycle wood at Grove for Hummingbird's Spear",
        "Cycle water at Footstep for Monsoon's Skin",
        "Cycle steel at Forge for Monsoon's Skin",
        "Take Scouring Jewel for Monsoon's Skin",
        "Cycle at Footstep to refill anam",
        "Refresh the mind",
    ]


def test_what_is_hidden_or_would_be_refused_is_left_out(gm):
    gm("set Footstep hidden=true")
    gm("set Zi stress.physical=4")
    assert drafted(gm) == [
        "Zi Chen: Rest and heal",
        "Kong Zhi: Cycle steel at Forge for Monsoon's Skin",
        "Kong Zhi: Cycle at Grove to refill anam",
    ]


def test_prospects_name_a_risk_and_a_price(gm, written):
    gm("set Zi anam=36")
    ballot = """[ ] Swallow\nunending pill Zi Scouring\n[ ] Cycle\nunending cycle Zi --at House
        [ ] Study\nunending pill Zi Scouring --into Monsoon"""
    swallow, cycle, study = (o["prospects"] for o in gm("ballot", written(ballot))["options"])
    assert swallow.startswith("costs physical and mental stress; anam +10")
    assert cycle.endswith("% risk of physical and mental stress")
    assert study == "Monsoon's Skin steel +10; uses 1 of 6 Scouring Jewel"


def test_a_prospect_is_the_gain_however_much_is_built_already(start, written):
    def prospect(built):
        project = f'projects = [{{ name = "Lamp", design = 90, built = {built} }}]'
        gm = start(QUEST.replace("anam = 10", f"anam = 10\n{project}"))
        gm("set Mei", "skills.Craft (Charm).level=4", "skills.Craft (Charm).attribute=resolve")
        ballot = written("[ ] Work\nunending construct Mei Lamp")
        return gm("ballot", ballot)["options"][0]["prospects"]

    assert prospect(40).replace("more ", "") == prospect(0)
