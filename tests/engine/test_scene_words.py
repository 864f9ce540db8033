from dantian.games.unending import GAME


def test_two_leading_words_make_one_condition():
    effect = GAME.effect.parse("-1 talent when near deep water at night")
    assert effect.scenes == ["deep water", "night"]
    assert (effect.is_in(["deep water", "night"]), effect.is_in(["night"])) == (True, False)
