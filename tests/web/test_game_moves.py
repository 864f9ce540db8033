"""Moves that a game's rules make hard to find, or easy to misplay, at the table."""


def test_move_is_offered_when_no_other_zone_is_known(start, seats):
    gm = start("seln")
    gm("set 'Toll Captain' zone='Kiln Yard'")
    assert seats(gm)["Ilse"].open("menu").link("Move")


def test_a_recipe_that_cannot_be_made_says_why(start, seats):
    oren = seats(start("seln"))["Oren"]
    assert "Standard Value of 20" in oren.get("menu", about=oren.id("Wind Lantern")).text


def test_invoke_lists_nothing_of_other_peoples(start, seats):
    gm = start("seln")
    gm("set Glaive", 'effects=["+1 Ki once per scene"]')
    table = seats(gm)["GM"]

    def offered(who):
        page = table.get("act/seln.challenge", **{"f.who": table.id(who)}).text
        return "f.invoke" in page

    assert (offered("Ilse"), offered("Toll Captain")) == (False, True)


def test_a_dismissal_keeps_a_target_that_has_gone_and_is_refused(start, seats):
    gm = start("elemental")
    table = seats(gm)["GM"]
    given = {"f.caster": table.id("Tiye"), "f.element": "earth"}
    given["f.of"] = table.id("False door")
    gm("remove 'False door'")
    form = table.open("act/elemental.dismiss", **given).form
    before = gm("log -n 1")
    assert "no longer here" in table.post(form.action, form.values).text
    assert gm("log -n 1") == before


def test_an_empty_purse_keeps_its_place_on_the_card(start, seats):
    gm = start("unending")
    gm("set 'Bo Shan' money=0")
    table = seats(gm)["GM"]
    page = table.get("sheet", id=table.id("Bo Shan")).text
    assert page.index("Money") < page.index("Supplies")
