"""Effects as they enter a campaign: read once, checked, and read back to the GM."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from dantian.engine.audience import GM
from dantian.engine.blocks import Line
from dantian.engine.effects.conditions import Against
from dantian.engine.effects.effect import ARROW, NO_RULE, Effect
from dantian.engine.effects.rule import Rule
from dantian.engine.effects.units import WORDS
from dantian.engine.effects.vocabulary import Names, Vocabulary
from dantian.engine.effects_in_play.holding import effects_in, holders
from dantian.engine.move import Move
from dantian.engine.sheets import Character, Record, Scene, Sheet
from dantian.engine.table import Table
from dantian.engine.veil import knows
from dantian.errors import Invalid, Refused, Unknown
from dantian.names import fold, listed, same, slip_for
from dantian.reading.conditions import Stock
from dantian.reading.names import GRAMMAR, singular
from dantian.reading.scenes import USUAL_SCENES, scene_words
from dantian.reading.spans import quoted
from dantian.reading.words import keys_of

if TYPE_CHECKING:
    from dantian.engine.effects.sentences import Sentence

E = TypeVar("E", bound=Effect)


def names_in(table: Table[Any]) -> Names:
    """The campaign's names, as far as the table's viewer knows them."""
    return table.survey(_names)


def _names(table: Table[Any]) -> Names:
    game, sheets = table.world.game, table.all(Sheet)
    return Names(
        game.effect,
        frozenset((*game.rolls(table), *table.names(Move))),
        frozenset(tag for sheet in sheets if knows(sheet, "tags") for tag in sheet.tags),
        frozenset(scene_words(each.name for each in table.the(Scene).conditions)),
        frozenset(n for s in sheets if isinstance(s, Character) for n in (s.name, *s.masks)),
    )


def vocabulary_of(table: Table[Any], who: Record | None, names: Names | None = None) -> Vocabulary:
    """What an effect can name if it is this record's."""
    bearers = [who] if isinstance(who, Character) else table.world.players()
    stocks: dict[str, Stock] = {}
    for bearer in bearers or table.world.records(Character.section)[:1]:
        try:
            gauges = list(bearer.testable_stocks(table))
            stocks |= {fold(name): Stock(fold(name), drains=True) for name in bearer.counters}
        except Refused:
            # A sheet that is hidden, or is itself being refused, offers no stocks.
            continue
        stocks |= {fold(g.label): Stock(fold(g.label), drains=not g.boxes) for g in gauges}
    selves = tuple(bearer.name for bearer in bearers)
    return Vocabulary(names or names_in(table), selves, stocks, not isinstance(who, Character))


def read_effects(
    vocabulary: Vocabulary, effects: Sequence[E], had: Collection[E] = ()
) -> tuple[E, ...]:
    """Effects with their words read into rules. Those that a sheet `had` stay as they are."""
    read: list[E] = []
    described = {effect.words for effect in effects if effect.kind}
    for effect in effects:
        if effect in had or effect.story or (not effect.kind and effect.words in described):
            read.append(effect)
        else:
            read += _read(effect, vocabulary)
    return tuple(read)


def _read(effect: E, vocabulary: Vocabulary) -> list[E]:
    kind, text = type(effect), effect.spelling
    forgiving = text.endswith(ARROW + NO_RULE)
    words, arrow, written = text.removesuffix(ARROW + NO_RULE).rpartition(ARROW)
    sentences = kind.sentences(written, vocabulary)
    rules = [rule for sentence in sentences for rule in sentence.reading.value or ()]
    unread = any(sentence.reading.value is None for sentence in sentences)
    if arrow and (unread or not rules):
        return [kind(WORDS, words=f"{words}{ARROW}{written}")]
    terse = all(sentence.terse for sentence in sentences)
    try:
        for rule in rules:
            check(rule, vocabulary)
    except Invalid:
        if terse and not forgiving:
            raise
        rules = []
    if not rules:
        return [effect if not effect.kind else kind(WORDS, words=written)]
    bare = terse and not unread and _says_no_more(written, rules)
    kept = words if arrow else "" if bare else written
    made: list[Any] = [replace(rule, words=kept) for rule in rules]  # type: ignore[call-arg]
    return [*made, kind(WORDS, words=written)] if unread else made


def _says_no_more(text: str, rules: Sequence[Rule]) -> bool:
    """Whether readers lose nothing if they are shown the rules in place of the text."""
    printed = {key[:3] for rule in rules for key in keys_of(str(rule))}
    return all(key[:3] in printed for key in keys_of(text) if key.isalpha() and len(key) > 5)


def check(rule: Rule, vocabulary: Vocabulary) -> None:
    """Refuse a rule that could never count, as when one of its names is a slip for a known one."""
    rule.check()
    names = vocabulary.names
    nouns = [spelling.partition(" ")[2] for unit in rule.units for spelling in unit.spellings]
    for word in (*rule.on, *rule.except_on):
        if not names.has_roll(word):
            _check_slip(rule, word, [*names.rolls, *filter(None, nouns)])
    for tag in _unknown_tags(rule, names):
        _check_slip(rule, tag, names.tags)
    for word in rule.scenes:
        if word not in USUAL_SCENES:
            _check_slip(rule, word, [*names.scenes, *rule.doings, *USUAL_SCENES.meanings])
    for test in rule.comparisons:
        if not vocabulary.any_stock and fold(test.stock).replace("_", " ") not in vocabulary.stocks:
            raise Unknown(f'"{rule}" could never count: there is no stock "{test.stock}".')


def _unknown_tags(rule: Rule, names: Names) -> list[str]:
    tests = rule.condition.tests() if rule.condition else ()
    tags = [*filter(None, rule.against.split(", "))]
    tags += [tag for test in tests if isinstance(test, Against) for tag in test.tags]
    known = {*map(singular, (*names.tags, *names.people))} if tags else set()
    return [tag for tag in tags if singular(tag) not in known]


def _check_slip(rule: Rule, word: str, known: Collection[str]) -> None:
    starts = [] if same(word, known) else [name.split()[0] for name in known]
    part_of = next((name for name in known if fold(word) in name.split()[1:]), None)
    if guess := slip_for(word, known) or slip_for(word, starts) or (starts and part_of):
        cause = f'"{rule}" could never count: there is no "{word}". Did you mean "{guess}"?'
        raise Unknown(cause, guess)


class Remark(NamedTuple):
    """What the GM should know of one text on a sheet."""

    holder: str
    """The trait, charm or other thing that has it."""
    words: str
    rules: tuple[str, ...] = ()
    fault: str = ""
    """Why some or all of it makes no rule."""
    nearest: tuple[str, ...] = ()
    """The rules that it would make without the words that were not read."""
    waits: str = ""
    """What a rule names that the campaign does not have yet."""

    @property
    def told(self) -> str:
        told = [f"Counts as {'; '.join(self.rules)}."] if self.rules and self.words else []
        if self.fault:
            told.append(f"{'Partly no' if self.rules else 'No'} rule: {self.fault}")
        if self.nearest:
            told.append(f"The nearest rule is {'; '.join(self.nearest)}.")
        return " ".join([*told, *filter(None, [self.waits])])


def remarks(holder: str, effects: Sequence[Effect], vocabulary: Vocabulary) -> Iterator[Remark]:
    """One for each text whose rule is not simply what it says."""
    texts: dict[str, list[Effect]] = {}
    for effect in effects:
        texts.setdefault(effect.words or str(effect), []).append(effect)
    for text, same_text in texts.items():
        rules = [effect for effect in same_text if effect.kind]
        remark = Remark(holder, same_text[0].words, tuple(map(str, rules)))
        if dead := next(filter(None, (_never_counts(each, vocabulary) for each in rules)), None):
            nearest = _faults(type(rules[0]).sentences(str(rules[0]), vocabulary), vocabulary)[1]
            remark = Remark(holder, text, (), dead, nearest)
        elif any(not each.kind and not each.story for each in same_text):
            sentences = type(same_text[0]).sentences(str(same_text[-1]), vocabulary)
            fault, nearest = _faults(sentences, vocabulary)
            nearest = tuple(each for each in nearest if each not in remark.rules)
            if nearest and not fault:
                fault = "it was saved as mere words."
            remark = remark._replace(fault=fault, nearest=nearest)
        if not remark.fault:
            remark = remark._replace(waits=_awaited(rules, vocabulary.names))
        if remark.told:
            yield remark


def _faults(sentences: Iterable[Sentence], vocabulary: Vocabulary) -> tuple[str, tuple[str, ...]]:
    """Why some sentences make no rule, and the rules nearest to them."""
    faults, nearest = [], []
    for sentence in sentences:
        if unread := sentence.reading.unread:
            meant = listed((f'"{span.nearest}"' for span in unread if span.nearest), "or")
            advice = f" Did you mean {meant}?" if any(span.nearest for span in unread) else ""
            faults.append(f"{quoted(unread[:4])} could not be read.{advice}")
        for rule in sentence.reading.value or sentence.nearest:
            try:
                check(rule, vocabulary)
                nearest.append(str(rule))
            except Invalid as error:
                faults += [] if unread else [error.cause]
    return " ".join(faults), tuple(nearest)


def _never_counts(rule: Rule, vocabulary: Vocabulary) -> str:
    """Why a saved rule could never count, if that is so."""
    from dantian.engine.effects.lexicon import Part, lexicon

    names = vocabulary.names
    unknown = [name for name in rule.on if not names.has_roll(name)]
    unknown += [word for word in rule.scenes if word not in names.scenes]
    for name in unknown:
        first, *others = name.split()
        grammar = [word for word in (first, *others) if word in GRAMMAR or word[0].isdigit()]
        if first in GRAMMAR or {*grammar} - {"of", "the"} or not name[0].isalpha():
            return f'"{name}" is the name of no roll and no scene.'
    for name in (name for name in rule.on if not names.has_roll(name)):
        words = [lexicon(type(rule)).find([fold(word)], 0) for word in name.split()]
        if any(found and found[1][0] is Part.NOUN for found in words):
            return f'"{name}" is the name of no roll.'
    stocks = [fold(test.stock).replace("_", " ") for test in rule.comparisons]
    if not vocabulary.any_stock and (lost := [s for s in stocks if s not in vocabulary.stocks]):
        return f'there is no stock "{lost[0]}".'
    return ""


def _awaited(rules: Sequence[Rule], names: Names) -> str:
    rolls = [name for rule in rules for name in rule.on if not names.has_roll(name)]
    tags = [tag for rule in rules for tag in _unknown_tags(rule, names)]
    known = (*names.scenes, *names.kind.doings)
    scenes = [w for rule in rules for w in rule.scenes if w not in known and w not in USUAL_SCENES]
    waits = [
        *(f'a roll called "{name}", which no sheet has' for name in rolls),
        *(f'a foe tagged "{tag}", which no sheet is' for tag in tags),
        *(f'a scene called "{word}", which is not set' for word in scenes),
    ]
    return f"Waits for {listed(dict.fromkeys(waits))}." if waits else ""


def remarks_on(table: Table[Any], record: Record, names: Names | None = None) -> Iterator[Remark]:
    if any(effects_in(table, record)):
        vocabulary = vocabulary_of(table, record, names)
        for holder, effects in holders(table, record):
            yield from remarks(holder, effects, vocabulary)


def read_back(table: Table[Any], found: Iterable[Remark]) -> None:
    """Tell the GM how their words were read."""
    told = {block for block in table.blocks if isinstance(block, Line)}
    for remark in found if table.narrating else ():
        line = Line(f"{remark.holder}: {remark.told}" if remark.holder else remark.told, to=GM)
        if line not in told:
            told.add(line)
            table.show(line)


def entered(
    table: Table[Any], texts: Iterable[str], who: Record | None, holder: str
) -> list[Effect]:
    """Read the effects that an action was given as text, and read them back."""
    vocabulary = vocabulary_of(table, who)
    effects = read_effects(vocabulary, [*map(table.world.game.effect.parse, texts)])
    read_back(table, remarks(holder, effects, vocabulary))
    return list(effects)
