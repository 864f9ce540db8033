"""Reading what people write about a fight: tactics, pairs, and when to stop."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any

from dantian.engine.schema.marks import Citing
from dantian.errors import Illegal, Invalid, Refused, Unknown
from dantian.games.unending.combat.forms import boxes_filled
from dantian.games.unending.combat.tactic import ANY, Order, Style, Tactic, Verb, When
from dantian.games.unending.rolls import BARE
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Technique
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import NEGATE
from dantian.names import ID, fold, match, same, tidy

_WORDS = {"a": 1, "the first": 1, "first": 1, "no": 0, "one": 1, "two": 2, "three": 3, "four": 4}
_WORDS |= {"five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_SIGNS = {
    ">=": ("at least", ">=", "≥", "or more", "or above"),
    "<=": ("at most", "<=", "≤", "or less", "or fewer", "or below", "down to"),
    ">": ("above", "over", "more than", ">"),
    "<": ("below", "under", "less than", "fewer than", "<"),
}
_OPPOSITES = {">=": "<", "<": ">=", "<=": ">", ">": "<="}
_SIGN = "|".join(word for words in _SIGNS.values() for word in words)
_NUMBER = rf"(?P<n>\d{{1,6}}|half|{'|'.join(_WORDS)})(?P<share> ?%)?"
_STOCK = r"(?:(?:my|her|his|their) )?(?P<stock>anam|box(?:es)?)"
_TESTS = (
    rf"{_STOCK}(?: (?:is|are|falls|drops|reach(?:es)?))?(?: (?:at|to))?? ?(?P<sign>{_SIGN})? ?"
    rf"{_NUMBER}(?: (?P<late>{_SIGN}))?",
    rf"(?:(?P<sign>{_SIGN}) ?)?{_NUMBER} {_STOCK}(?: (?:is|are))?"
    rf"(?: (?:filled|left(?<=anam left)))?(?: (?P<late>{_SIGN}))?",
)
_IF = r"(?:if|when|while|as long as|once|after|until|unless|at(?! least| most)|with)"
_CONDITION = re.compile(rf"\s(?={_IF}\s|(?:against|vs\.?|{_SIGN})\s)", re.IGNORECASE)
_THEN = r"(?:then|otherwise|else)"
_NEXT = re.compile(rf"[;\n]|(?:[,.] (?:and |or )?| (?:and )?(?=then|otherwise)){_THEN},? ", re.I)
_LEADING = re.compile(rf"((?:{_IF}|against|vs\.?) [^,]+), (.+)", re.IGNORECASE)
_VERB = re.compile(
    r"(?:(?:always|just|only) )?(?:(?:use|keep using|spam|switch to|take|swallow|pop|eat|invoke"
    r"|(?:answer|counter|fight) with) (?:the )?)?",
    re.IGNORECASE,
)
_NEVER = re.compile(r"(?:never|avoid|(?:do not|don['’]?t)) (?:use |using )?(?:the )?", re.I)
_OPENING = re.compile(r"(?:open|start|lead) with (?:the )?", re.IGNORECASE)
_AIM = r"\b(?:go for|go after|target|focus(?: fire)?(?: on)?|gang up on|take out)\s+"
_AIMED = re.compile(rf"(?:\s+first)?(?:\.?$|{_NEXT.pattern}|,?{_CONDITION.pattern})", re.I)
_ORDERS = (
    'An order is like "MOVE if anam is at least 20", "never MOVE", "take a pill at 5 anam", '
    '"go for FOE" or "yield at 3 boxes".'
)
_VERSUS = re.compile(r"\s+vs\.?\s+", re.IGNORECASE)
_WITH = re.compile(r"\s+with\s+", re.IGNORECASE)
_OWNER = re.compile(rf"\s*({ID.pattern}|[^:;]+?)\s*:\s*(.*)", re.DOTALL)


def fighter_named(table: Table, names: Sequence[str], text: str, what: str = "fighter") -> str:
    return match(table.find(Artist, text).name if ID.fullmatch(text) else text, names, what)


def _pin(world: Any, text: str) -> str:
    with suppress(Refused):
        return str(world.id_of(world.locate([Artist.section], text)) or text)
    return text


def _pin_start(world: Any, text: str, then: re.Pattern[str]) -> str:
    name = then.split(text, maxsplit=1)[0]
    return _pin(world, name) + text[len(name) :]


def _pin_tactic(world: Any, text: str) -> str:
    if (owned := _OWNER.fullmatch(text)) and (owner := _pin(world, owned[1])) != owned[1]:
        text = f"{owner}: {owned[2]}"

    def pinned(aim: re.Match[str]) -> str:
        move = same(aim[0], world.names(Technique.section))
        return aim[0] if move else aim[1] + _pin(world, aim[2])

    return re.sub(rf"({_AIM})([^;\n]+?)(?={_AIMED.pattern})", pinned, text, flags=re.IGNORECASE)


def _pin_clash(world: Any, text: str) -> str:
    return " vs ".join(_pin_start(world, half, _WITH) for half in _VERSUS.split(text))


def _pin_stop(world: Any, text: str) -> str:
    return text if _EVENT.fullmatch(fold(text)) else _pin_start(world, text, _WATCHED)


Tactics = Annotated[tuple[str, ...], Citing(_pin_tactic, apart=True)]
Clashes = Annotated[tuple[str, ...], Citing(_pin_clash, apart=True)]
Stops = Annotated[tuple[str, ...], Citing(_pin_stop, apart=True)]


def read_clash(table: Table, fight: Fight, text: str) -> list[tuple[str, str | None]]:
    """Each of the two in "A with TECHNIQUE vs B", with their pick."""
    if len(halves := _VERSUS.split(text)) != 2:
        raise Invalid(f'Write a clash as "A vs B" or "A with TECHNIQUE vs B", not "{text[:60]}".')
    split = (_WITH.split(half, maxsplit=1) for half in halves)
    return [(fighter_named(table, fight.fighters, who), next(iter(p), None)) for who, *p in split]


# Tactics


def owner_of(table: Table, fight: Fight, text: str) -> tuple[str, str]:
    """Whose tactic "NAME: ORDERS" is, and its orders. Without a name it is the first fighter's."""
    owned, first = _OWNER.fullmatch(text), fight.first[0]
    if not owned or any(fold(n).startswith(f"{fold(owned[1])}:") for n in table.names(Technique)):
        return first, text
    return fighter_named(table, fight.fighters, owned[1]), owned[2]


def read_tactic(table: Table, fight: Fight, name: str, text: str, style: Style) -> Tactic:
    reader, orders = _Reader(Profile(table, table.get(Artist, name)), fight.foes(name)), []
    # "If anam is low, then yield" is one order.
    text = re.sub(r"(?i)((?:^|[;\n])[-\s]*(?:if|when) [^;\n,]+?),? then ", r"\1, ", text)
    for line in _NEXT.split(text):
        line = re.sub(rf"(?i)^[-–—\s]*(\[.?\]\s*)?({_THEN},? )?", "", tidy(line))
        if not (line := line.rstrip(".")):
            continue
        if fold(line) in ("best", "greedy") and not same(line, reader.moves):
            style = "best" if fold(line) == "best" else "greedy"
            continue
        try:
            orders += reader.orders(line)
        except Refused as error:
            raise error.within(f'"{line[:60]}"') from None
    return Tactic(tuple(orders), style)


class _Reader:
    def __init__(self, profile: Profile, foes: Sequence[str]) -> None:
        self.profile, self.foes, artist = profile, foes, profile.artist
        self.moves = {name: name for name in profile.attacks}
        self.moves |= {name: BARE for name in (BARE, artist.fights_with) if name}
        self.verbs: dict[str, Verb] = {pill.name: "take" for pill in artist.pills}
        for source in profile.sources:
            if any(effect.unit == NEGATE for effect in source.effects):
                self.verbs[source.name] = "negate"
            elif source.waits or profile.uses_left(source) is not None:
                self.verbs[source.name] = "invoke"
        self.verbs |= dict.fromkeys(self.moves, "use")

    def orders(self, line: str) -> list[Order]:
        """A name can hold a word such as "at", so each place where a condition could begin is
        tried."""
        cuts = [(line[: cut.start()], line[cut.end() :]) for cut in _CONDITION.finditer(line)]
        cuts = [(led[2], led[1])] if (led := _LEADING.fullmatch(line)) else cuts
        names = (line, *(start.sub("", line, count=1) for start in (_VERB, _NEVER, _OPENING)))
        whole = any(same(name, self.verbs) for name in names)
        faults = []
        for deed, condition in cuts if cuts and not whole else [(line, "")]:
            try:
                return self._orders(deed.rstrip(","), read_when(self.profile, condition))
            except Refused as error:
                faults.append(error)
        raise faults[0]

    def _orders(self, text: str, when: When) -> list[Order]:
        if not same(text, self.verbs):
            if never := _NEVER.match(text):
                return [Order("avoid", self._move(text[never.end() :]), when)]
            if opening := _OPENING.match(text):
                return [self._opening(self._move(text[opening.end() :]), when)]
        return [Order(verb, what, when) for verb, what in self._deeds(text, when)]

    def _move(self, text: str) -> str:
        return self.moves[match(text, self.moves, f"move of {self.profile.artist.name}'s")]

    def _opening(self, move: str, when: When) -> Order:
        """A tactic counts no rounds, but anam that is spent shows that the fight has begun."""
        if not ((attack := self.profile.attacks.get(move)) and attack.cost):
            raise Invalid(
                f"Only a move that costs anam can be kept for the opening. Name {move} alone to "
                "use it for as long as it lasts."
            )
        least = max(when.anam.start, self.profile.artist.held)
        return Order("use", move, when._replace(anam=range(least, when.anam.stop)))

    def _deeds(self, text: str, when: When) -> Iterator[tuple[Verb, str]]:
        artist = self.profile.artist
        known = same(text, self.verbs)
        name = known or _VERB.sub("", text, count=1)
        if not known and (aim := re.match(_AIM, text, re.IGNORECASE)):
            foe = re.sub(r"(?i) first$", "", text[aim.end() :])
            verbs: dict[str, Verb] = {
                fighter_named(self.profile.table, self.foes, foe, "foe"): "target"
            }
        elif fold(text) in ("yield", "surrender", "give up"):
            verbs = {"": "yield"}
        elif re.fullmatch(r"(an?|one) (pill|medicine|elixir)|pills?", fold(name)):
            by_boxes = when.boxes != ANY and when.anam == ANY
            verbs = {p.name: "take" for p in artist.pills if (p.heals if by_boxes else p.aspect)}
            if not verbs:
                raise Illegal(
                    f"{artist.name} has no pill that {'heals' if by_boxes else 'gives anam'}."
                )
        else:
            try:
                name = match(name, self.verbs, f"move, pill, charm or trait of {artist.name}'s")
            except Unknown as error:
                raise (error if error.nearest else Unknown(f"{error.cause} {_ORDERS}")) from None
            verbs = {self.moves.get(name, name): self.verbs[name]}
        for what, deed in verbs.items():
            if when.against and deed not in ("use", "invoke"):
                raise Invalid("Only a technique or a trait can be kept for an answer.")
            yield deed, what


def read_when(profile: Profile, text: str) -> When:
    when = When()
    for part in filter(None, re.split(rf"(?i),? (?:and|but) | (?={_IF} \D|against )", text)):
        if answer := re.fullmatch(r"(?i)(?:against|vs\.?) (?:an? )?(.+)", part):
            when = when._replace(against=_answered(profile, answer[1]))
            continue
        bare = re.sub(rf"^{_IF} ", "", fold(part))
        until = fold(part).startswith(("until ", "unless "))
        if until and " and " in fold(text):
            raise Invalid(f'"{part.split()[0]}" takes one condition. Say "while" to join several.')
        if not (test := next(filter(None, (re.fullmatch(each, bare) for each in _TESTS)), None)):
            raise Invalid(
                'Write a condition like "if anam is at least 20", "at 5 anam", "at 2 boxes" or '
                f'"against archer"; not "{part[:60]}".'
            )
        if test["stock"] == "anam":
            anam = _narrowed(when.anam, test, "<=", profile.anam_threshold, until)
            when = when._replace(anam=anam)
        elif test["share"] or test["n"] == "half":
            raise Invalid('Count boxes whole, as in "at 2 boxes".')
        else:
            when = when._replace(boxes=_narrowed(when.boxes, test, ">=", 0, until))
    if not (when.anam and when.boxes):
        raise Invalid("That condition could never hold.")
    return when


def _narrowed(span: range, test: re.Match[str], usual: str, most: int, denied: bool) -> range:
    """Anam falls and boxes fill, so "at 5 anam" is 5 or less and "at 2 boxes" is 2 or more."""
    typed = test["sign"] or test["late"]
    sign = next((sign for sign, words in _SIGNS.items() if typed in words), usual)
    sign = _OPPOSITES[sign] if denied else sign
    number = 50 if test["n"] == "half" else int(_WORDS.get(test["n"], test["n"]))
    hundredths = number * (most if test["share"] or test["n"] == "half" else 100)
    floor, ceiling = hundredths // 100, -(-hundredths // 100)
    if sign[0] == ">":
        return range(max(span.start, ceiling if sign == ">=" else floor + 1), span.stop)
    return range(span.start, min(span.stop, floor + 1 if sign == "<=" else ceiling))


def _answered(profile: Profile, text: str) -> str:
    table = profile.table
    types = [*profile.rules.known_types, *(each.type for each in table.all(Technique))]
    known = dict.fromkeys((*types, *table.names(Technique), BARE))
    singular = same(text, types) or same(text.removesuffix("s"), types)
    return singular or match(text, known, "type or technique")


# When to stop

_EVENT = re.compile(r"(?:(?:the )?(?:first|next) |an? )?(box|injury|fall)")
_WATCHED = re.compile(rf"(?:'s)?\s+(?=(?:is |has )?(?:at|anam|boxes|{_SIGN}|\d+)\b)", re.IGNORECASE)


def read_stop(table: Table, fight: Fight, text: str) -> Callable[[set[str]], str]:
    """A test of the events so far and of the sheets, which gives its reason once it is met."""
    if event := _EVENT.fullmatch(fold(text)):
        return lambda events: f"at the first {event[1]}" * (event[1] in events)
    if len(parts := _WATCHED.split(tidy(text), maxsplit=1)) != 2:
        raise Unknown(
            'A fight can stop at a "box", an "injury" or a "fall", or when it comes to something '
            f'like "{fight.first[0]} at 2 boxes"; not "{text[:60]}".',
            field="until",
        )
    name, words = fighter_named(table, fight.fighters, parts[0]), re.sub("^(is|has) ", "", parts[1])
    when = read_when(Profile(table, table.get(Artist, name)), words)

    def reason(events: set[str]) -> str:
        artist = table.get(Artist, name)
        return f"for {name}" * when.holds(artist.held, boxes_filled(artist))

    return reason
