import pytest


@pytest.mark.parametrize(
    ("total", "of_foe", "of_ada"),
    [
        (15, None, ["Ring"]),
        (19, None, None),
        (20, ["Club"], None),
        (25, ["Club", "Assessed: wary"], None),
    ],
)
def test_gauge_outcomes(gm, total, of_foe, of_ada):
    gm("seln sync Ada Ring air")
    gm(f"seln gauge Ada Foe --assessment wary --totals {total - 2}")
    assert gm.show("Foe", "--as", "Bo").get("known_to_party") == of_foe
    assert gm.show("Ada", "--as", "Foe").get("known_to_foes") == of_ada


def test_each_gauge_finds_something_new_until_nothing_is_left(gm):
    learned = [gm.result("seln gauge Ada Foe --totals 20")["learned"] for _ in range(3)]
    assert learned == ["Club", "Roar", None]


def test_exposures_add_up_to_the_target(gm):
    first, second = (gm.result(f"seln copy-art Ada Spark --totals {total}") for total in (12, 8))
    assert first == {"target": 20, "progress": 12, "copied": False}
    assert second == {"target": 20, "progress": 20, "copied": True}
    assert (gm.show("Ada")["copied"], gm.show("Ada")["synced"]) == (["Spark"], {})
    assert "already copied" in gm.refused("seln copy-art Ada Spark")
    assert gm.result("seln copy-art Foe Spark")["target"] == 30


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ("circle=3", "Circle 3"),
        ("element=water", "Bane"),
        ("path=Sun", "Path"),
        ("grace=Owl", "Grace"),
        ("foe_only=true", "foe-only"),
    ],
)
def test_arts_that_cannot_be_copied(gm, edit, why):
    gm(f"set Spark {edit}")
    assert why in gm.refused("seln copy-art Ada Spark")


def test_ones_own_path_can_be_copied(gm):
    gm("set Spark path=Sun")
    gm("set Ada path=sun")
    assert gm.result("seln copy-art Ada Spark --totals 2")["progress"] == 2


def test_at_most_circle_plus_one_at_once(gm):
    for art in ("One", "Two", "Three"):
        gm(f"add art {art} element=air")
        gm(f"seln copy-art Ada {art} --totals 2")
    assert "at most 3" in gm.refused("seln copy-art Ada Spark")
    assert gm.result("seln copy-art Ada One --totals 2")["progress"] == 4
    gm("seln drop-art Ada Two")
    assert gm.result("seln copy-art Ada Spark --totals 2")["progress"] == 2


def test_light_and_dark_arts(gm):
    gm("add art Gloom element=dark")
    assert gm.result("seln copy-art Ada Gloom")["target"] == 15
    gm("set Bo bane=dark")
    assert "Bane" in gm.refused("seln copy-art Bo Gloom")


def test_a_player_is_hit_only_if_the_storyteller_says_so(gm, player):
    player("Ada", "copy-art", art="Spark")
    assert gm.result("answer no")["progress"] == 0
    player("Ada", "copy-art", art="Spark")
    assert gm.result("answer yes --dice 3,4")["progress"] == 7
