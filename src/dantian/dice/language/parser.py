"""Text to tree, by recursive descent. Anything that is not understood is refused."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from msgspec import structs

from dantian.dice.draws import Pool
from dantian.dice.handful_draw import HandfulDraw
from dantian.dice.language.chat import another_rollers, meant_for_the_roll, unwrapped
from dantian.dice.language.scanner import Misread, Scanner
from dantian.dice.language.suffixes import COMPARISON, REMARK, TOP_FACE, Suffixes, sign_of
from dantian.dice.language.tree import (
    FUNCTIONS,
    Applied,
    Chain,
    Constant,
    Expression,
    Group,
    Node,
    Thrown,
    with_label,
)
from dantian.dice.modifiers import Explode, Keep, Test
from dantian.errors import Invalid
from dantian.numbers import parse_number

MOST_CHARACTERS = 1_000
MOST_DEPTH = 50
MOST_REPEATS = 100
_MOST_POOLED = 30

_DECIMAL = r"([0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
_NUMBER = re.compile(_DECIMAL)
_DIE = re.compile(r"d(?=[0-9%(]|f)")
_SIGNED_DIE = re.compile(r"\s*([-+])d(20|%|100)(?![0-9])")
_COMPARED = re.compile(rf"{COMPARISON.pattern}([0-9]{{1,9}})")
_REPEAT = re.compile(r"([0-9]+)\s*#")
_VERSUS = re.compile(
    r"\s*vs\.?(?=\s*([-+0-9({<>=≥≤]|d[0-9%(f]|(floor|ceil|round|abs|min|max)\b|$))"
)
_SIGN = re.compile(r"\s*([-+]?)\s*")
_FUNCTION = re.compile(rf"({'|'.join(FUNCTIONS)})\s*\(")
_ARITHMETIC = re.compile(r"\s*[-+*/]")
_TARGET = re.compile(r"s([0-9]{1,9})")
_MULTIPLIER = re.compile(rf"\s*\*\s*{_DECIMAL}(?![0-9.]*d)|\s*\(\s*{_DECIMAL}\s*\)")


@lru_cache(maxsize=512)
def parse(text: str) -> Expression:
    """Read an expression, or raise `Invalid` with the place and the fix.

    >>> parse("4d6kh3 + 2").reading
    '4d6 (keep the highest 3) plus 2'
    """
    if len(text) > MOST_CHARACTERS:
        raise Invalid(f"An expression is limited to {MOST_CHARACTERS:,} characters.")
    parser = _Parser(unwrapped(text))
    try:
        return parser.expression()
    except Misread:
        if advice := another_rollers(parser.scan.plain):
            raise parser.scan.error(advice) from None
        raise


class _Parser:
    def __init__(self, text: str) -> None:
        self.scan = Scanner(text)
        self.depth = 0
        self.operands = 0
        """How many terms have begun outside any bracket."""

    def expression(self) -> Expression:
        scan, repeat = self.scan, None
        times = scan.take(_REPEAT)
        if times and not 1 <= (repeat := int(times[1])) <= MOST_REPEATS:
            raise scan.error(f"A roll repeats 1 to {MOST_REPEATS} times.", 0)
        if bare := scan.peek(_SIGNED_DIE):
            way, keep = ("advantage", "kh1") if bare[1] == "+" else ("disadvantage", "kl1")
            told = f"For {way}, write 2d{bare[2]}{keep}; for one die, {bare[1]}1d{bare[2]}."
            raise scan.error(f"Rollers disagree on {bare[0].strip()}. {told}")
        root, target, sign = self.sum(), None, None
        if (versus := scan.take(_VERSUS)) or scan.peek(COMPARISON):
            sign, self.operands = scan.take(COMPARISON), 0
            target = self.sum() if versus else self.sum_of_numbers()
            self._checked(Group((root, target)), 0)
        text = scan.text[: scan.at]
        return Expression(
            text, root, target, repeat, self._comment(), sign_of(sign) if sign else ">="
        )

    def sum_of_numbers(self) -> Node:
        start = self.scan.at
        if (target := self.sum()).span.dice:
            raise self.scan.error("To compare with another roll, write `vs`.", start)
        return target

    def _comment(self) -> str:
        """Words after the roll are its comment, unless one of them could change it."""
        scan = self.scan
        rest, plain = scan.text[scan.at :].strip(), scan.plain[scan.at :].strip()
        if not rest or plain.startswith("#") or scan.peek(REMARK):
            return rest[1:].strip()
        if re.fullmatch(r"\(includes [^\d()]+\)", plain, re.IGNORECASE):
            # The Path Unending's own thread writes "(Includes Bonus Dice)" after a pool.
            return rest[1:-1]
        if scan.peek(r"\s*[)}\]]"):
            raise scan.error("This bracket closes nothing.")
        if scan.peek(rf"\s*([0-9(]|{_DIE.pattern})"):
            raise scan.error(
                "Something is missing before this. Add + or *, or put a comment after #."
            )
        if scan.peek(r"\s*x\s*[0-9]"):
            raise scan.error("To multiply, write *.")
        if not scan.peek(r"\s+[^\W\d_]"):
            told = "Put a comment after #, or a label in [ ]."
            raise scan.error(f"This is not part of the dice language. {told}")
        if advice := meant_for_the_roll(plain):
            raise scan.error(
                f"These words could change the roll. {advice} For a comment, put # first."
            )
        return rest

    def _checked(self, node: Node, start: int) -> Node:
        try:
            _ = node.span
        except Invalid as refusal:
            raise self.scan.error(refusal.cause, start) from None
        return node

    def sum(self) -> Node:
        return self._chain(("+", "-"), self.product)

    def product(self) -> Node:
        return self._chain(("*", "//", "/"), self.signed)

    def _chain(self, signs: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        start, first, rest = self.scan.at, operand(), []
        while sign := self.scan.symbol(*signs):
            start = self.scan.at - len(sign)
            rest.append((sign, operand()))
        return self._checked(Chain(first, tuple(rest)), start) if rest else first

    def signed(self) -> Node:
        sign = self.scan.take(_SIGN)
        self.operands += not self.depth
        start = self.scan.at
        node = self._checked(self.atom(), start)
        while self.scan.symbol("["):
            label = self.scan.expect(r"([^\[\]]*)\]", "This label is not closed with ].")
            node = with_label(node, self.scan.text[label.start() : label.end(1)].strip())
        return Chain(Constant(0), (("-", node),)) if sign and sign[1] == "-" else node

    def atom(self) -> Node:
        scan, start = self.scan, self.scan.at
        if name := scan.take(_FUNCTION):
            arguments = self._listed(")")
            if (len(arguments) > 1) != (name[1] in ("min", "max")):
                wanted = "two or more values" if len(arguments) == 1 else "one value"
                raise scan.error(f"{name[1]}() takes {wanted}.", start)
            return Applied(name[1], arguments)
        if scan.peek(_DIE):
            return self.dice(Constant(1), start)
        if opening := scan.symbol("(", "{"):
            items = self._listed(")" if opening == "(" else "}")
            if len(items) > 1:
                return self.group(items, start)
            keeps = scan.peek("[kp]|d[lh]" if opening == "(" else "[kp]|d(?![%f(])")
            if keeps and opening == "{" and (dice := _each_die(items[0])):
                return self.group(dice, start)
            if keeps:
                raise scan.error(
                    "Keep and drop go straight after dice, as in 4d6dl1, or after a list with "
                    "commas. To roll the number of dice, write (4d6)d1."
                )
            node = items[0]
        else:
            node = self.number("Expected a number or dice here, such as 2d6.")
        return self.dice(node, start) if scan.peek(_DIE) else node

    def number(self, message: str) -> Constant:
        start, digits = self.scan.at, self.scan.expect(_NUMBER, message)
        if len(digits[0]) > 18:
            raise self.scan.error("This number is too long.", start)
        if "." not in digits[0]:
            return Constant(int(digits[0]))
        value = self._decimal(digits[0], start)
        return Constant(int(value) if value.denominator == 1 else value)

    def _decimal(self, digits: str, start: int) -> Fraction:
        try:
            return parse_number(digits)
        except Invalid as refusal:
            raise self.scan.error(refusal.cause, start) from None

    def _listed(self, closing: str) -> tuple[Node, ...]:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise self.scan.error(f"Brackets nest at most {MOST_DEPTH} levels deep.")
        items = [self.sum()]
        while self.scan.symbol(","):
            items.append(self.sum())
        if not self.scan.symbol(closing):
            raise self.scan.error(f"Expected {closing} here.")
        self.depth -= 1
        return tuple(items)

    def group(self, items: tuple[Node, ...], start: int) -> Node:
        suffixes = Suffixes(self.scan)
        suffixes.read()
        keeps = tuple(m for m in suffixes.modifiers if isinstance(m, Keep))
        if len(keeps) < len(suffixes.modifiers):
            raise self.scan.error("A group can only keep, drop and count.", start)
        if not keeps and not suffixes.counting and self.scan.plain[start] == "(":
            raise self.scan.error("Say what to keep of this list, as in (2d6,1d12)kh1.", start)
        return Group(items, keeps, suffixes.counting)

    def dice(self, count: Node, start: int) -> Node:
        scan = self.scan
        scan.take(_DIE)
        shift = -2 if scan.attached("f") else 0
        sides: Node
        if shift or scan.attached("%"):
            sides = Constant(3 if shift else 100)
        elif scan.attached("("):
            sides, *more = self._listed(")")
            if more:
                raise scan.error("A die has one number of sides.", start)
        else:
            sides = self.number("Expected the number of sides.")
        if sides == Constant(10) and (target := scan.take(_TARGET)):
            return self.quest_pool(count, int(target[1]))
        top = int(sides.number) + shift if isinstance(sides, Constant) else None
        begun, suffixes = scan.at, Suffixes(scan, 1 + shift, top)
        suffixes.read(comparisons=bool(self.depth) or self.operands == 1)
        self._check_count(suffixes, count, scan.plain[start:begun])
        if suffixes.bare_drop and suffixes.bare_drop >= count.span.high:
            raise scan.error(
                "This drops every die. To roll the number of dice, write (1d4)d6.", begun
            )
        written = "".join(scan.plain[begun : scan.at].split())

        def make(dice: int, faces: int) -> HandfulDraw:
            modifiers = tuple(
                structs.replace(m, test=Test("=", faces + shift))
                if isinstance(m, Explode) and m.test == TOP_FACE
                else m
                for m in suffixes.modifiers
            )
            return HandfulDraw(dice, faces, modifiers, suffixes.counting, shift, written)

        return Thrown(count, sides, make)

    def _check_count(self, suffixes: Suffixes, count: Node, dice: str) -> None:
        """Refuse a comparison that could mean either each die or the total."""
        scan, (lowest, top) = self.scan, (suffixes.lowest, suffixes.top or 0)
        plain_dice = not any(isinstance(each, Explode) for each in suffixes.modifiers)
        if later := scan.peek(_COMPARED):
            each = Test(sign_of(later), int(later[2]))
            if self.operands > 1 and 0 < each.within(lowest, top) <= top - lowest:
                told = f"To count these dice, write ({dice}{each.sign}{each.number})"
                raise scan.error(f"{told}; to compare the total, `vs {_spelled(each)}`.")
        if not (test := suffixes.success) or suffixes.failure or suffixes.counted_by == "t":
            return
        counting = f"({dice}{test.sign}{test.number})"
        if suffixes.counted_by == "cs" and (count == Constant(1) or scan.peek(_ARITHMETIC)):
            told = f"To count successes, write {counting}; to mark a critical, just {dice}."
            raise scan.error(f"Rollers disagree on cs. {told}")
        if suffixes.ends_with_count and scan.peek(_ARITHMETIC):
            told = f"To add to a count, write {counting}; to compare the total, use `vs`."
            raise scan.error(f"This could be part of the target or not. {told}")
        if plain_dice and top and test.within(lowest, top) > top - lowest:
            told = f"To compare the total, write `{dice} vs {_spelled(test)}`."
            raise scan.error(f"Every die is {test}, so there is nothing to count. {told}")

    def quest_pool(self, count: Node, target: int) -> Node:
        times = self.scan.take(_MULTIPLIER)
        multiplier = self._decimal(times[1] or times[2], times.start()) if times else None
        return Thrown(count, Constant(10), lambda dice, _: Pool(dice, target), multiplier)


def _spelled(test: Test) -> str:
    return f"{test.sign.replace('>=', '')}{test.number}"


def _each_die(node: Node) -> tuple[Node, ...]:
    """The dice of a sum of plain dice, one by one, as {4d6+3d8}k4 takes them."""
    if not isinstance(node, Chain) or any(sign != "+" for sign, _ in node.rest):
        return ()
    dice: list[Node] = []
    for term in (node.first, *(term for _, term in node.rest)):
        if not isinstance(term, Thrown) or not isinstance(term.count, Constant):
            return ()
        one = term.make(1, int(term.sides.span.high))
        if not isinstance(one, HandfulDraw) or one.counting or one.modifiers:
            return ()
        dice += [structs.replace(term, count=Constant(1))] * int(term.count.number)
    if len(dice) > _MOST_POOLED:
        raise Invalid(f"At most {_MOST_POOLED} dice of different kinds can be kept from together.")
    return tuple(dice)
