from tests.kit import ROOT

EXAMPLE = ROOT / "examples" / "flamepunk"


def test_the_raid_plays_to_its_end(start):
    gm = start(EXAMPLE / "toll.toml")
    gm("run", EXAMPLE / "raid.txt")
    rush = gm.show("Rush")
    assert (rush["status"], list(rush["learned"])) == ("in body", ["Ferryman", "Watch Brazier"])
    assert gm.show("Tollman")["status"] == "banished"
