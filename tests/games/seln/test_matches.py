"""Whole matches."""

import pytest

from dantian.chance.simulate import Sample
from dantian.games.seln.sheets import Cultivator, Match
from dantian.play.run import run
from dantian.seat import Play
from dantian.sheets.document import world_from
from tests.kit import ROOT

CUP = ROOT / "examples" / "seln" / "cup.toml"
TEAMS = ["Otters", "Magpies"]
START = world_from(CUP.read_text(encoding="utf-8"))


def match(world, tape, **options):
    play = Play("seln.soccer.play", {"home": TEAMS[0], "away": TEAMS[1], **options})
    return run(play, world, tape)


def test_random_matches_end_and_are_sound_after_every_round():
    for seed in range(60):
        world, tape = START, Sample(str(seed))
        for _ in range(100):
            played = match(world, tape, random=TEAMS, rounds=1)
            world, state = played.table.world, played.table.the(Match)
            for player in (player for squad in state.squads for player in squad.players):
                sheet = played.table.get(Cultivator, player.name)
                assert all(0 <= n <= sheet.charge_max[e] for e, n in sheet.charge.items()), seed
                assert player.out or player.zone not in state.destroyed, seed
            assert state.referee not in state.destroyed, seed
            if state.winner:
                break
        assert state.winner, seed


@pytest.mark.parametrize(("coached", "random"), [TEAMS, TEAMS[::-1]])
def test_the_coach_beats_random_play(coached, random):
    winners = [
        match(START, Sample(str(seed)), random=[random]).result.winner for seed in range(50)
    ]
    assert winners.count(coached) >= 38


def test_coaches_finish_their_matches_and_either_can_win():
    winners = {match(START, Sample(str(seed))).result.winner for seed in range(50)}
    assert winners - {"draw"} == set(TEAMS)


def test_stopping_after_each_round_changes_nothing():
    for seed in range(10):
        whole, tape = match(START, Sample(str(seed))), Sample(str(seed))
        played = match(START, tape, rounds=1)
        while played.result.winner == "undecided":
            played = match(played.table.world, tape, rounds=1)
        assert played.table.the(Match) == whole.table.the(Match)


def test_a_round_is_played_decision_by_decision_and_survives_an_export(start):
    gm = start(CUP)
    gm("seln soccer start Otters Magpies --coach Magpies")
    asked = gm.pending("seln soccer round --seed 1")
    gm = start(gm.text("export"))
    assert gm("show")["waiting"][0]["options"] == asked["options"]
    statuses = [gm.run("answer auto").status]
    while statuses[-1] == 3:
        statuses.append(gm.run("answer auto").status)
    assert (statuses[-1], len(statuses) >= 5) == (0, True)
    assert gm.result("seln soccer status")["rounds"] == 1
    assert gm.result("seln soccer play --seed 1")["winner"] != "undecided"


def test_the_board_draws_the_pitch(start):
    gm = start(CUP)
    gm("seln soccer play Otters Magpies --rounds 4 --seed 1")
    board = gm.text("show --as Sorrel")
    for drawn in ("After round 4", "Otters goal", "destroyed", "Favor", "← Flint"):
        assert drawn in board


def test_a_match_traces_its_difficulties_unless_they_are_hidden(start):
    gm = start(CUP)
    gm("seln soccer start Otters Magpies --coach Otters --coach Magpies")
    line = "seln soccer round --seed 1 --as Sorrel"
    assert "against 11 (the referee)" in gm.text(line)
    assert "(the referee)" not in gm.text(line, "--rule", "open_difficulties=false")
