"""Each step of a round, played below the command line on rolls scripted by their labels."""

import pytest
from msgspec import structs

from dantian.commands.script import read_play
from dantian.engine import Table
from dantian.engine.choices import Pause
from dantian.engine.tape import Tape
from dantian.errors import Refused
from dantian.games.seln import GAME
from dantian.games.seln.sheets import Cultivator, Match
from dantian.games.seln.terms import ELEMENTS
from dantian.play.run import run
from dantian.sheets.document import world_from
from tests.games.seln.sheets import AWAY, HOME, TEAMS

# Against a Standard Value of 10, and against the referee's 11.
DISASTER, FAILURE, SUCCESS, FLOURISH = 5, 9, 11, 16
START = world_from(TEAMS)


class Scripted(Tape):
    """Unless told otherwise, the referee goes to the home Breaker and is fooled, the favored team
    pays nothing, and every other Challenge fails."""

    def __init__(self, rolls, answers):
        super().__init__(answers)
        self.rolls = {k: list(v) if isinstance(v, tuple) else [v] for k, v in rolls.items()}
        self.drawn = {}

    def draw(self, draw, label, to=None):
        self.drawn[label] = draw.notation
        usual = 1 if draw.count == 1 else SUCCESS if "innocent" in label else FAILURE
        return self.rolls[label].pop(0) if self.rolls.get(label) else usual, None

    def unanswered(self, question, policy):
        raise Pause(question)


class Game:
    def __init__(self):
        self.world = START
        self.run("seln soccer start Home Away")

    def run(self, line, rolls=None):
        play = read_play(line, GAME)
        self.tape = Scripted(rolls or {}, play.choose)
        played = run(play, self.world, self.tape)
        self.world = self.world if played.question else played.table.world
        assert not any(self.tape.rolls.values()), "A scripted roll was never made."
        return played.question or played.result

    def round(self, *orders, rolls=None, more=""):
        """Strikers without orders of their own pass, so that nothing happens unbidden."""
        named = {order.split(":")[0] for order in orders}
        idle = [p for p in self.players.values() if p.name not in named and not p.out]
        orders += tuple(f"{p.name}: {'pass' if p.position == 'striker' else 'stay'}" for p in idle)
        words = " ".join(f'--order "{order}"' for order in orders)
        return self.run(f"seln soccer round {words} {more}", rolls)

    def put(self, name, **fields):
        end = "home" if name in HOME else "away"
        edits = " ".join(f'"{end}.players.{name}.{key}={value}"' for key, value in fields.items())
        self.run(f"set match {edits}")

    def fill(self, name, **charge):
        edits = " ".join(f"charge.{e}={charge.get(e, 0)}" for e in ELEMENTS)
        self.run(f"set {name} {edits}")

    @property
    def match(self):
        return Table(self.world).the(Match)

    @property
    def players(self):
        return {player.name: player for squad in self.match.squads for player in squad.players}

    def zone(self, name):
        return self.players[name].zone

    def charge(self, name):
        return Table(self.world).get(Cultivator, name).charge

    def spent(self, name):
        return 16 - sum(self.charge(name).values())

    @property
    def favor(self):
        return self.match.home.favor, self.match.away.favor


@pytest.fixture
def game():
    return Game()


def test_the_line_up_and_upkeep(game):
    zones = [game.zone(name) for name in HOME + AWAY]
    assert zones == ["home field", *["midfield"] * 4, "away field", *["midfield"] * 4]
    game.round()
    paid = [min(game.charge(name), key=game.charge(name).get) for name in HOME]
    assert paid == ["earth", "air", "air", "fire", "fire"]
    assert {game.spent(name) for name in HOME + AWAY} == {1}


def test_who_cannot_pay_upkeep_changes_position_or_leaves(game):
    game.fill("Ab", air=2, water=4)
    assert game.run("seln soccer round").options == ("interceptor", "leave")
    game.fill("Zi", water=4)
    game.round("Ab: become interceptor")
    assert (game.players["Ab"].position, game.charge("Ab")["air"]) == ("interceptor", 1)
    assert game.players["Zi"].out == "exhausted"


def test_a_closed_formation_has_no_room_for_a_third_interceptor(game):
    game.fill("Ab", air=2)
    game.round(more="--rule open_formation=false", rolls={"Referee": 2})
    assert game.players["Ab"].out == "exhausted"


@pytest.mark.parametrize(
    ("total", "zone", "spent"),
    [(DISASTER, "home goal", 1), (FAILURE, "home goal", 3), (SUCCESS, "midfield", 1)],
)
def test_interception(game, total, zone, spent):
    game.round("Zs: move foe goal, pass", rolls={"Ai intercepts Zs": total})
    assert (game.zone("Zs"), game.spent("Zs")) == (zone, spent)


@pytest.mark.parametrize(("total", "through"), [(FAILURE, 4), (SUCCESS, 3), (FLOURISH, 2)])
def test_two_are_intercepted_one_to_one_and_a_flourish_stops_another(game, total, through):
    movers = ["Ai", "Aj", "As", "At"]
    orders = [f"{name}: move own goal" for name in movers]
    game.round(*orders, "Zi: intercept Ai", "Zj: intercept Aj", rolls={"Zi intercepts Ai": total})
    assert sum("intercepts" in label for label in game.tape.drawn) == 2
    assert sum(game.zone(name) == "home goal" for name in movers) == through


def test_who_intercepts_is_a_house_rule(game):
    more = "--rule intercepting=striker"
    game.round("Zi: move own field", rolls={"As intercepts Zi": SUCCESS}, more=more)
    assert game.zone("Zi") == "midfield"


def test_the_away_team_declares_first_among_the_moves_it_can_afford(game):
    game.fill("Zb", earth=2)
    asked = game.run("seln soccer round")
    assert (asked.who, asked.options) == ("Zb", ("stay", "midfield", "Away goal"))


def test_the_referee_rerolls_the_absent(game):
    game.put("Ab", out="exhausted")
    game.round(rolls={"Referee": (1, 1, 6)})
    assert game.match.referee == "away field"


@pytest.mark.parametrize(
    ("total", "rule", "acts"),
    [
        (DISASTER, "", False),
        (10, "", False),
        (11, "", True),
        (10, "--rule referee_difficulty=10", True),
    ],
)
def test_the_watched_lose_their_action(game, total, rule, acts):
    game.put("Zi", zone="home field")
    game.round("Ab: show off", rolls={"Ab acts innocent": total}, more=rule)
    assert ("Ab pummels Zi" in game.tape.drawn, "Ab shows off" in game.tape.drawn) == (acts, acts)


def test_a_watched_striker_does_not_reinforce_but_may_be_let_interfere(game):
    rolls = {"Referee": 4, "As acts innocent": FAILURE, "As shows off": SUCCESS}
    game.round("As: reinforce Ab, show off", rolls=rolls, more="--rule watched_may_interfere=true")
    assert (game.spent("Ab"), game.favor) == (1, (1, 0))


@pytest.mark.parametrize(
    ("total", "cost"), [(DISASTER, 0), (FAILURE, 0), (SUCCESS, 1), (FLOURISH, 2)]
)
def test_a_breaker_pummels_every_foe_in_its_zone(game, total, cost):
    game.put("Ab", zone="midfield")
    game.round("Zi: pay water", rolls={f"Ab pummels {foe}": total for foe in AWAY[1:]})
    assert [game.spent(name) for name in AWAY] == [1, *[1 + cost] * 4]
    assert game.charge("Zi")["water"] == 4 - cost


def test_payments_fall_due_together(game):
    game.put("Zb", zone="home field")
    game.fill("Ab", earth=2)
    game.fill("Zb", earth=1)
    game.round(rolls={"Ab pummels Zb": SUCCESS, "Zb pummels Ab": FLOURISH})
    assert game.players["Ab"].out == game.players["Zb"].out == "exhausted"


def ready_to_shoot(game):
    """After upkeep the foes hold 3 Fire Charge, and their best Fire is 12."""
    for name, charge in zip(
        AWAY, [{"earth": 4}, {"air": 4}, {"air": 4}, {"fire": 2}, {"fire": 3}], strict=True
    ):
        game.fill(name, **charge)
    game.run("set Zb ki.fire=2d10+2")
    game.put("As", zone="away goal")


@pytest.mark.parametrize(("total", "points"), [(2, 0), (14, 0), (15, 1), (20, 1)])
def test_a_shot_and_the_return_to_starting_zones(game, total, points):
    ready_to_shoot(game)
    assert game.round("As: score", rolls={"As shoots": total}).score == {"Home": points, "Away": 0}
    assert game.zone("As") == ("midfield" if points else "away goal")


def test_the_storyteller_overrules_a_challenge(game):
    ready_to_shoot(game)
    assert game.round("As: score", more='--outcome "as shoots=success"').score["Home"] == 1


@pytest.mark.parametrize(
    ("had", "rule", "has"), [(1, "", 3), (3, "", 4), (3, "--rule reinforce_past_maximum=true", 5)]
)
def test_reinforcing(game, had, rule, has):
    game.fill("Ab", earth=4, water=had)
    game.round("As: reinforce Ab, grant water", more=rule)
    assert game.charge("Ab")["water"] == has


@pytest.mark.parametrize(
    ("order", "label"),
    [
        ("argue", "argues"),
        ("fake injury", "fakes an injury"),
        ("intimidate", "intimidates"),
        ("show off", "shows off"),
    ],
)
@pytest.mark.parametrize(("total", "favor"), [(DISASTER, (0, 1)), (FAILURE, (0, 0))])
def test_botched_interference(game, order, label, total, favor):
    game.round(f"Ab: {order}", rolls={f"Ab {label}": total})
    assert (game.favor, game.match.claim) == (favor, None)


@pytest.mark.parametrize(
    ("order", "rolls", "rule", "favor"),
    [
        ("argue", {"Ab argues": SUCCESS}, "", (0, 3)),
        ("argue", {"Ab argues": FLOURISH, "Ab's Favor": 2}, "", (0, 1)),
        ("argue", {"Ab argues": FLOURISH, "Ab's Favor": 4}, "", (0, 0)),
        ("argue", {"Ab argues": FLOURISH, "Ab's Favor": 4}, "--rule negative_favor=true", (0, -1)),
        ("show off", {"Ab shows off": SUCCESS}, "", (1, 4)),
        ("show off", {"Ab shows off": FLOURISH, "Ab's Favor": 2}, "", (3, 4)),
    ],
)
def test_playing_for_favor(game, order, rolls, rule, favor):
    game.run("set match away.favor=4")
    game.round(f"Ab: {order}", rolls=rolls, more=rule)
    assert game.favor == favor


@pytest.mark.parametrize(("total", "pinned"), [(SUCCESS, True), (FLOURISH, False)])
def test_a_faked_injury_keeps_the_referee_for_one_round(game, total, pinned):
    game.round("Ab: fake injury", rolls={"Ab fakes an injury": total})
    assert game.players["Ab"].pinned is pinned
    if pinned:
        with pytest.raises(Refused, match="may not move"):
            game.round("Ab: move own goal")
    game.round()
    assert ("Referee" in game.tape.drawn, game.match.referee) == (False, "home field")
    game.round("Ab: move own goal")
    assert game.zone("Ab") == game.match.referee == "home goal"


def test_an_intimidated_referee_will_not_follow_the_player(game):
    game.round("Ab: intimidate", rolls={"Ab intimidates": SUCCESS})
    game.round("Ab: move own goal")
    assert game.match.referee == "home field"


@pytest.mark.parametrize("watches", [False, True])
def test_an_intimidated_referee_who_is_already_there(game, watches):
    game.round("Ab: intimidate", rolls={"Ab intimidates": SUCCESS})
    game.round(more=f"--rule cowed_referee_watches={watches}")
    assert ("Ab acts innocent" in game.tape.drawn) is watches


@pytest.mark.parametrize(("rule", "zone"), [("higher", "away goal"), ("later", "midfield")])
def test_a_flourish_sends_the_referee_and_two_claims_are_settled(game, rule, zone):
    rolls = {"Referee": 2, "Ai intimidates": FLOURISH, "Zi fakes an injury": SUCCESS}
    orders = "Ai: intimidate, send foe goal", "Zi: fake injury"
    game.round(*orders, rolls=rolls, more=f"--rule referee_claims={rule}")
    game.round()
    assert game.match.referee == zone


@pytest.mark.parametrize("face", [1, 2])
def test_the_favored_pay_nothing_for_one_round(game, face):
    game.run("set match home.favor=1")
    game.round(rolls={"The referee favors Home": face})
    game.round("Ai: move own goal", rolls={"The referee favors Home": 6})
    assert (game.spent("Ai"), game.spent("Zi")) == (1, 2)
    game.round()
    assert game.spent("Ai") == 2


@pytest.mark.parametrize("face", [3, 4])
def test_the_favored_move_one_player_at_once(game, face):
    game.run("set match home.favor=1")
    picks = [*["stay"] * 5, "pass", "pass", "no", "Ai", "'Away goal'"]
    answers = " ".join(f"--choose {pick}" for pick in picks)
    orders = '--order "Zs: pass" --order "Zt: pass"'
    game.run(f"seln soccer round {orders} {answers}", {"The referee favors Home": face})
    assert (game.zone("Ai"), game.spent("Ai")) == ("away goal", 1)


@pytest.mark.parametrize("face", [5, 6])
def test_the_favored_roll_a_bonus_ki(game, face):
    game.run("set match away.favor=1")
    game.round(rolls={"The referee favors Away": face})
    game.round(rolls={"Referee": 2})
    assert [game.tape.drawn[f"{name} acts innocent"] for name in ("Ai", "Zi")] == ["2d10", "3d10"]


@pytest.mark.parametrize(("rule", "boon"), [("neither", None), ("each", "no costs")])
def test_equal_favor(game, rule, boon):
    game.round(more=f"--rule equal_favor={rule}")
    assert game.match.home.boon == game.match.away.boon == boon


@pytest.mark.parametrize(
    ("toward", "zone"), [("their own", "home field"), ("the other", "away field")]
)
def test_midfield_falls_after_round_four(game, toward, zone):
    game.run("set match rounds=2")
    game.round()
    assert game.match.destroyed == ()
    game.round(more=f'--rule "displaced_toward={toward}"', rolls={"Referee": 2})
    assert (game.match.destroyed, game.zone("Ai"), game.match.referee) == (
        ("midfield",),
        zone,
        None,
    )


@pytest.mark.parametrize(("rule", "fare"), [("false", 2), ("true", 3)])
def test_crossing_a_destroyed_zone(game, rule, fare):
    game.run("set match rounds=3")
    game.round()
    with pytest.raises(Refused, match="destroyed"):
        game.round("Ai: move midfield")
    game.round("Ai: move foe goal", more=f"--rule ruins_cost_charge={rule}")
    assert game.spent("Ai") == 2 + fare


@pytest.mark.parametrize(
    ("face", "first"), [(1, "away field"), (3, "away field"), (4, "home field"), (6, "home field")]
)
def test_the_fields_fall_after_rounds_six_and_eight(game, face, first):
    game.run("set match rounds=5")
    game.round(rolls={"Which field falls": face})
    assert game.match.destroyed == (first,)
    game.round()
    game.round()
    assert game.match.destroyed == ("home field", "away field")
    assert (game.zone("Ab"), game.zone("Zb")) == ("home goal", "away goal")


def test_after_a_goal_no_one_starts_in_a_destroyed_zone(game):
    game.run("set match rounds=3")
    game.round()
    ready_to_shoot(game)
    game.round("As: score", rolls={"As shoots": 20})
    assert (game.zone("As"), game.zone("Zs")) == ("home field", "away field")


def test_red_flags_from_round_ten(game):
    game.run("set match rounds=8")
    game.round()
    assert "Red flag" not in game.tape.drawn
    game.round(rolls={"Red flag": 7})
    assert game.spent("Zi") == 4
    game.fill("Zi", air=2)
    game.round(rolls={"Red flag": 7})
    assert game.players["Zi"].out == "sent off"


def test_five_points_win(game):
    ready_to_shoot(game)
    game.run("set match home.score=4")
    assert game.round("As: score", rolls={"As shoots": 20}).winner == "Home"
    with pytest.raises(Refused, match="over"):
        game.round()


@pytest.mark.parametrize(("rule", "winner"), [("true", "Home"), ("false", "undecided")])
def test_three_off_the_field_lose(game, rule, winner):
    game.put("Zi", out="exhausted")
    game.put("Zj", out="sent off")
    assert game.round().winner == "undecided"
    game.fill("Zb")
    assert game.round(more=f"--rule red_flags_count={rule}").winner == winner


@pytest.mark.parametrize(
    ("points", "rule", "winner"),
    [(1, "points", "Away"), (0, "points", "draw"), (1, "nothing", "draw")],
)
def test_when_both_teams_qualify(game, points, rule, winner):
    game.run(f"set match away.score={points}")
    for name in HOME[1:4] + AWAY[1:4]:
        game.fill(name)
    assert game.round(more=f"--rule double_win={rule}").winner == winner


@pytest.mark.parametrize("sudden", [False, True])
def test_when_the_ending_is_checked(game, sudden):
    for name in AWAY[:3]:
        game.fill(name)
    assert game.round(more=f"--rule sudden_end={sudden}").winner == "Home"
    assert ("Referee" in game.tape.drawn) is not sudden


def test_a_restraint_and_a_carried_penalty_bite_on_the_pitch(game):
    game.run("add item Cuff restraint.element=water")
    game.run("seln restrain Ab Cuff")
    game.run("set Ab next_penalty=5")
    game.round("Ab: show off", rolls={"Ab acts innocent": 17})
    assert "Ab shows off" not in game.tape.drawn


@pytest.mark.parametrize(
    ("order", "why"),
    [
        ("As: score", "only from the foes' two zones"),
        ("Ai: move foe goal, score", "Only Strikers score"),
        ("As: intercept Zi", "Only Interceptors intercept"),
        ("As: reinforce Zi", "no ally"),
        ("As: reinforce As", "no ally"),
        ("Ai: intercept Aj", "no foe"),
        ("Ab: move foe goal", "costs 3 Charge, and upkeep leaves 2"),
        ("Ab: become striker", "cannot pay upkeep"),
        ("Zb: become striker", "no Charge for the upkeep"),
        ("As: argue, show off", "only once"),
        ("As: dance", "no order"),
        ("As: move", "no zone"),
        ("As stays", "a colon"),
        ("Zt: stay", "has left the field"),
    ],
)
def test_illegal_orders_are_refused_before_any_die(game, order, why):
    game.fill("Ab", earth=3)
    game.fill("Zb", air=1)
    game.put("Zt", out="exhausted")
    with pytest.raises(Refused, match=why):
        game.round(order)
    assert game.tape.drawn == {}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("seln soccer start Away Home", "still playing"),
        ("seln soccer play Home", "both teams"),
        ("seln soccer round --coach Home --random Home", "one of"),
        ("seln next scene", "one Scene"),
        ("seln move Ab Hill", "in a match"),
        ("seln soccer order As score", "two zones"),
        ("set match destroyed=midfield", "cannot stand"),
        ("set Home breaker=Ai", "five different"),
    ],
)
def test_refusals_in_mid_match(game, line, why):
    with pytest.raises(Refused, match=why):
        game.run(line)


def test_an_abandoned_match_leaves_nothing_behind(game):
    game.run("seln soccer abandon")
    assert game.match == Match()
    with pytest.raises(Refused, match="two different teams"):
        game.run("seln soccer start Home Home")


def test_renaming_a_player_in_mid_match(game):
    was = game.players["Ai"]
    game.run("set Ai name=Ivy")
    assert game.players["Ivy"] == structs.replace(was, name="Ivy")


def test_favor_moves_by_the_sum_of_a_rounds_interference(game):
    # The first team's argument would find no Favor to take if it came before the showing off.
    rolls = {"Referee": 2, "Ai argues": SUCCESS, "Zi shows off": SUCCESS}
    game.round("Ai: argue", "Zi: show off", rolls=rolls)
    assert game.favor == (0, 0)


def test_a_reinforcement_guards_no_goal_in_its_own_round(game):
    for name in HOME:
        game.fill(name, earth=1, air=1, fire=1)
    game.put("Zs", zone="home goal")
    # Upkeep leaves the first team 3 Fire Charge, so 13 meets a Standard Value of 10.
    result = game.round("As: reinforce Ab, grant fire", "Zs: score", rolls={"Zs shoots": 13})
    assert (result.score["Away"], game.charge("Ab")["fire"]) == (1, 3)


@pytest.mark.parametrize(("rule", "bars"), [("true", ("Ai", "Zi")), ("false", ("Zi",))])
def test_two_intimidations_both_hold(game, rule, bars):
    rolls = {"Referee": 2, "Ai intimidates": SUCCESS, "Zi intimidates": SUCCESS + 1}
    more = f"--rule claims_combine={rule}"
    game.round("Ai: intimidate", "Zi: intimidate", rolls=rolls, more=more)
    assert game.match.claim.barred_by == bars
    game.round("Ai: move own goal", "Zi: move own goal", rolls={"Referee": 2})
    assert game.match.referee == ("midfield" if "Ai" in bars else "home goal")


def test_equal_claims_that_clash_cancel_out(game):
    rolls = {"Referee": 2, "Ai intimidates": SUCCESS, "Zi fakes an injury": SUCCESS}
    game.round("Ai: intimidate", "Zi: fake injury", rolls=rolls)
    assert game.match.claim is None


def test_a_player_spends_their_own_bonus_ki(game):
    with pytest.raises(Refused, match="can spend 0 Bonus Ki"):
        game.round("Ab: spend Bonus Ki on referee")
    game.run("seln give Ab --bonus-ki 3")
    game.round()
    assert game.tape.drawn["Ab acts innocent"] == "2d10"
    game.round("Ab: spend 2 Bonus Ki on referee")
    assert game.tape.drawn["Ab acts innocent"] == "4d10"
    asked = game.run('seln soccer round --order "Zb: stay" ' + "--choose stay " * 5)
    assert (asked.who, asked.options) == ("Ab", ("nothing", "1 Bonus Ki"))


def test_effects_count_on_the_pitch_and_a_round_is_a_turn(game):
    game.run('effect Ab Calm "+1 Ki on referee for 1 turn"')
    game.run('effect Ab Lucky "+2 Ki on soccer once per scene"')
    game.round("Ab: spend Lucky on referee")
    assert game.tape.drawn["Ab acts innocent"] == "5d10"
    game.round()
    assert game.tape.drawn["Ab acts innocent"] == "2d10"
    with pytest.raises(Refused, match="uses left"):
        game.round("Ab: spend Lucky on referee")


def test_orders_left_in_advance_add_up_and_serve_one_round(game):
    game.run("seln soccer order Ab 'move midfield'")
    game.run("seln soccer order Ab 'move own goal' 'pay water'")
    game.run("set Home name=Hosts")
    coached = "seln soccer round --coach Away"
    assert game.run(coached).who != "Ab"
    game.run(f"{coached} --coach Hosts")
    assert (game.zone("Ab"), game.charge("Ab")["water"]) == ("home goal", 3)
    with pytest.raises(Refused, match="no orders"):
        game.run("seln soccer order Ab none")


def test_orders_can_be_taken_back(game):
    game.run("seln soccer order Ab 'move own goal'")
    game.run("seln soccer order Ab none")
    game.round("Ab: pay water")
    assert game.zone("Ab") == "home field"
