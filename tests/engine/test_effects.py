"""When an effect counts, and how it runs out."""

import pytest

from dantian.engine import Source, Table, bearing, elapse, invoke, lay, uses_left
from dantian.engine.homebrew import Ongoing
from dantian.engine.sheets import Scene
from dantian.errors import Illegal
from dantian.games.unending.effects import Effect
from dantian.games.unending.sheets import Artist
from dantian.sheets.document import world_from


@pytest.fixture
def table():
    sheets = """
    game = "unending"
    [[artists]]
    name = "Ana"
    anam = 2
    counters.luck = { value = 1, max = 4, refills = "week" }
    [[artists]]
    name = "Grey"
    tags = ["wolf"]
    """
    return Table(world_from(sheets))


def source(*texts, **how):
    return Source("Gift", tuple(rule for text in texts for rule in Effect.read(text)), **how)


def total(table, rolls, *sources, **how):
    found = bearing(table, table.get(Artist, "Ana"), rolls, sources, **how)
    return sum(effect.amount for _, effect in found)


@pytest.mark.parametrize(
    ("text", "scene", "counts"),
    [
        ("+1 on Craft", [], True),
        ("+1 on Cra", [], False),
        ("+1 against wolves", [], True),
        ("+1 against spirits", [], False),
        ("+1 at night", ["Night"], True),
        ("+1 at night in fog", ["night"], False),
        ("+1 at night in fog", ["fog", "night"], True),
        ("+1 in fog or rain", ["rain"], True),
        ("+1 in combat", [], True),
        ("+1 when cycling", [], False),
        ("+1 when near deep water at night", ["deep water", "Night time"], True),
        ("+1 when near deep water at night", ["night"], False),
        ("+1 at night in fog", ["night, fog"], True),
        ("+1 unless at night", ["night"], False),
        ("+1 unless at night", ["fog"], True),
        ("+1 unless against wolves", [], False),
        ("+1 on all except Craft", [], False),
        ("+1 on all except Survival", [], True),
        ("+1 against Grey", [], True),
        ("+1 while luck at most 25%", [], True),
        ("+1 at night while luck above 1", ["night"], False),
        ("+1 while anam at least 100%", [], True),
        ("+1 once per week", [], False),
    ],
)
def test_what_counts(table, text, scene, counts):
    table.save(Scene(tuple(Ongoing(name=word) for word in scene)))
    foe = table.get(Artist, "Grey")
    assert total(table, ["Craft (Charm)", "combat"], source(text), against=foe) == counts


def test_uses_run_out_and_come_back_with_their_period_or_a_longer_one(table):
    ana, gift = table.get(Artist, "Ana"), source("+3 on Stealth twice per fight")
    assert total(table, ["Stealth"], invoke(table, ana, gift)) == 3
    assert total(table, ["Stealth"], gift) == 0
    invoke(table, ana, gift)
    elapse(table, "round")
    with pytest.raises(Illegal, match="used up Gift"):
        invoke(table, ana, gift)
    elapse(table, "week")
    assert uses_left(table.fresh(ana), gift) == 2
    assert table.fresh(ana).counters["luck"].value == 4


def test_a_duration_runs_down_and_a_longer_period_ends_it(table):
    lasting = ["+1 for 2 rounds", "+2 for 5 rounds", "+4 for 2 fights", "+8"]
    lay(table, table.get(Artist, "Ana"), "Blessed", source(*lasting).effects)
    totals = []
    for period in ("round", "round", "fight", "week"):
        elapse(table, period)
        totals.append(total(table, ["Stealth"]))
    assert totals == [15, 14, 12, 8]


def test_time_that_passes_for_some_leaves_the_others_and_the_scene(table):
    table.save(Scene((Ongoing(name="fog", effects=("+1 die",), lasts="1 round"),)))
    lay(table, table.get(Artist, "Ana"), "Blessed", Effect.read("+2 for 1 round"))
    elapse(table, "round", [table.get(Artist, "Grey")])
    assert total(table, ["Stealth"]) == 3
    elapse(table, "round", [table.get(Artist, "Grey")], scene=True)
    assert total(table, ["Stealth"]) == 2


def test_one_edit_can_write_something_short_and_then_reach_into_it(quest):
    quest("set Mei counters.luck=3/3 counters.luck.refills=week counters.luck-=1")
    assert quest.show("Mei")["counters"]["luck"] == {"value": 2, "max": 3, "refills": "week"}
    quest("set Mei counters.luck=1/4")
    assert quest.show("Mei")["counters"]["luck"] == {"value": 1, "max": 4, "refills": "week"}
    quest("set Mei", "inventory+=Rope (long, wet), Oil", "inventory.Oil.count=3")
    things = [(thing["name"], thing["count"]) for thing in quest.show("Mei")["inventory"]]
    assert things == [("Rope (long, wet)", 1), ("Oil", 3)]
