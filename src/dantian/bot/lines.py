"""What is typed into /do: a line of a script, which may leave out the game's name."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest

from dantian.commands.grammar import RESUMING, joined, spelled, spelling
from dantian.commands.script import read_command, split
from dantian.engine import ANYONE, Game
from dantian.engine.schema.shapes import Flag
from dantian.errors import Invalid, Refused
from dantian.names import fold, match
from dantian.render.posts import length
from dantian.seat import COMMON, WHOLE_SHEETS, Play, Seat, Step
from dantian.seat.offers.moves import Offer, Opening

MOST_SUGGESTIONS, _LONGEST = 25, 100
_SHARED = [id.partition(".")[0] for id in (*COMMON, *RESUMING) if id not in WHOLE_SHEETS]


def _verbs(game: Game) -> list[str]:
    """The words that a line can start with."""
    return [*(id.split(".")[1] for id in game.actions), *_SHARED, game.id, "dantian"]


def _in_full(words: Sequence[str], game: Game) -> list[str]:
    if not words:
        raise Invalid("Say what to do.")
    verb = match(words[0], dict.fromkeys(_verbs(game)), "action", prefix=False)
    return [*words] if verb in (*_SHARED, game.id, "dantian") else [game.id, *words]


def _for_short(line: str, game: Game) -> str:
    short = line.removeprefix(f"{game.id} ")
    return line if short.partition(" ")[0] in _SHARED else short


def step_in(line: str, game: Game) -> Step:
    words = _in_full(split(line, comments=False), game)
    try:
        return read_command(words, game)
    except Invalid as error:
        # A fault with no place is in the shape of the line, and there is no --help to show that.
        actions = {**COMMON, **game.actions}
        ids = (".".join(map(fold, words[:count])) for count in (3, 2, 1))
        id = next((id for id in ids if id in actions), None)
        if id is None or type(error) is not Invalid or error.place or error.ways:
            raise
        shape = [spelling(p.field) for p in actions[id].parameters.values() if p.positional]
        usage = _for_short(" ".join([*id.split("."), *shape]), game)
        hint = f'Type it as {usage}, with "quotes" round any name that has a space.'
        raise Invalid(f"{error.cause.rstrip('.')}. {hint}") from None


def play_in(line: str, game: Game) -> Play:
    """An action or, if the line starts with none, dice."""
    if fold(line).partition(" ")[0] not in _verbs(game):
        return Play("roll", {"expression": [line]})
    if not isinstance(step := step_in(line, game), Play):
        raise Invalid("Give an action or some dice.")
    return step


def matching(typed: str, candidates: Iterable[str]) -> list[str]:
    """The first candidates that have each typed word, and that Discord can offer."""
    words, found = fold(typed).replace('"', " ").replace("'", " ").split(), dict[str, None]()
    for each in candidates:
        if 0 < length(each) <= _LONGEST and all(word in fold(each) for word in words):
            found[each] = None
        if len(found) == MOST_SUGGESTIONS:
            break
    return [*found]


def suggestions(seat: Seat, typed: str) -> Iterable[str]:
    """Lines that go on from what is typed: by its next word, or as whole legal moves."""
    following: list[str] = []
    with suppress(Refused):
        following = list(_continuations(seat, typed))
    values = [line for line in following if not line.rpartition(" ")[2].startswith("--")]
    return chain(values, _answers(seat), _moves(seat), following)


def _answers(seat: Seat) -> Iterator[str]:
    for question in (waiting.question for waiting in seat.waiting() if waiting.yours):
        picks = question.options if question.kind == "pick" else ()
        yield from (joined(["answer", pick, "--id", question.id]) for pick in picks[:_LONGEST])
        if not picks:
            yield f"answer --id {question.id}"
        if seat.is_gm:
            yield f"cancel --id {question.id}"


def _moves(seat: Seat) -> Iterator[str]:
    """A move of each action in turn, so that none crowds out the rest; then the bare actions."""
    view, by_action = seat.offers(), dict[str, list[str]]()
    moves: list[Offer | Opening] = [*view.offers, *view.openings]
    for move in moves:
        by_action.setdefault(move.action, []).append(line_of(move, seat))
    yield from filter(None, chain.from_iterable(zip_longest(*by_action.values())))
    for id in seat.actions:
        if id not in WHOLE_SHEETS:
            yield _for_short(id.replace(".", " "), seat.game)


def line_of(move: Offer | Opening, seat: Seat) -> str:
    """A move as it is typed: with names or, if those make it too long to offer, with ids."""
    action = seat.action(move.action)
    args = {name: move.args[name] for name in action.parameters if name in move.args}
    named = {name: held if held is True else move.words[name] for name, held in args.items()}
    lines = [_for_short(spelled(Play(move.action, a), action), seat.game) for a in (named, args)]
    return lines[length(lines[0]) > _LONGEST]


def _words_so_far(typed: str) -> list[str]:
    """The finished words. The last is unfinished until a space follows it, outside any quote."""
    for closing in ("", '"', "”"):
        with suppress(Invalid):
            words = split(f"{typed}_{closing}", comments=False)
            opened = (n for n, word in enumerate(words) if word.startswith(("'", "‘")))
            return words[: next(opened, -1)]
    return []


def _continuations(seat: Seat, typed: str) -> Iterator[str]:
    words = _words_so_far(typed)
    flag = words[-1].replace("—", "--") if words and words[-1].startswith(("--", "—")) else ""
    try:
        play, flag = read_command(_in_full(words, seat.game), seat.game, whole=False), ""
    except Invalid:
        # The last word is an option that still lacks its value.
        play = read_command(_in_full(words[:-1], seat.game), seat.game, whole=False)
    if not isinstance(play, Play):
        return
    action = seat.action(play.action)
    allowed = [p for p in action.parameters.values() if seat.who.may_set(action, p.name)]
    unset = [p for p in allowed if p.many or p.name not in play.args]
    wanted = (p for p in unset if (spelling(p.field) == flag if flag else p.positional))
    if (parameter := next(wanted, None)) and not isinstance(parameter.item, Flag):
        values = seat.legal_values(play.action, play.args, parameter.name) or ()
        yield from (joined([*words, value.label]) for value in values)
    if not flag:
        options = [spelling(p.field) for p in unset if not p.positional]
        options += ["--note", *(["--secret"] if seat.is_gm or action.by == ANYONE else [])]
        options += ["--dice"] if seat.is_gm else []
        yield from (joined([*words, option]) for option in options)
