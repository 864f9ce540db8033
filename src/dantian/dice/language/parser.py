"""Text to tree, by recursive descent. Nothing that is not understood is ever skipped."""

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import structs

from dantian.dice.draws import Pool
from dantian.dice.handful import Handful
from dantian.dice.language.scanner import Scanner
from dantian.dice.language.suffixes import TOP_FACE, Suffixes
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

_DECIMAL = r"([0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
_NUMBER = re.compile(_DECIMAL)
_DIE = re.compile(r"d(?=[0-9%(]|f)")
_REPEAT = re.compile(r"([0-9]+)\s*#")
_VERSUS = re.compile(r"\s*vs\.?(?![a-ce-z])")
_SIGN = re.compile(r"\s*([-+]?)\s*")
_FUNCTION = re.compile(rf"({'|'.join(FUNCTIONS)})\s*\(")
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
    return _Parser(text.strip()).expression()


class _Parser:
    def __init__(self, text: str) -> None:
        self.scan = Scanner(text)
        self.depth = 0

    def expression(self) -> Expression:
        scan, repeat = self.scan, None
        times = scan.take(_REPEAT)
        if times and not 1 <= (repeat := int(times[1])) <= MOST_REPEATS:
            raise scan.error(f"A roll repeats 1 to {MOST_REPEATS} times.", 0)
        root = self.sum()
        target = self.sum() if scan.take(_VERSUS) else None
        rest = scan.text[scan.at :].strip()
        if rest and not scan.plain[scan.at :].lstrip().startswith("#"):
            raise scan.error(self._leftover())
        if target:
            self._checked(Group((root, target)), 0)
        return Expression(scan.text[: scan.at], root, target, repeat, rest[1:].strip())

    def _leftover(self) -> str:
        if self.scan.peek(r"\s*[<>=≥≤]"):
            return "To compare a total with a target, write `vs`, as in 1d20+5 vs 15."
        if self.scan.peek(r"\s*[)}\]]"):
            return "This bracket closes nothing."
        if self.scan.peek(rf"\s*([0-9(]|{_DIE.pattern})"):
            return "Something is missing before this. Add + or *, or put a comment after #."
        if self.scan.peek(r"\s*x\s*[0-9]"):
            return "To multiply, write *."
        return "This is not part of the dice language. Put a comment after #, or a label in [ ]."

    def _checked(self, node: Node, start: int) -> Node:
        with self.scan.blaming(start):
            _ = node.span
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
            if scan.peek("[kp]|d[lh]"):
                raise scan.error(
                    "Keep and drop go straight after dice, or after a list with commas."
                )
            node = items[0]
        else:
            node = self.number("Expected a number or dice here, such as 2d6.")
        return self.dice(node, start) if scan.peek(_DIE) else node

    def number(self, message: str) -> Constant:
        start, digits = self.scan.at, self.scan.expect(_NUMBER, message)
        with self.scan.blaming(start):
            if len(digits[0]) > 18:
                raise Invalid("This number is too long.")
            value = parse_number(digits[0])
        return Constant(int(value) if value.denominator == 1 else value)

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
        suffixes.read()
        if suffixes.bare_drop and suffixes.bare_drop >= count.span.high:
            raise scan.error(
                "This drops every die. To roll the number of dice, write (1d4)d6.", begun
            )
        written = "".join(scan.plain[begun : scan.at].split())

        def make(dice: int, faces: int) -> Handful:
            modifiers = tuple(
                structs.replace(m, test=Test("=", faces + shift))
                if isinstance(m, Explode) and m.test == TOP_FACE
                else m
                for m in suffixes.modifiers
            )
            return Handful(dice, faces, modifiers, suffixes.counting, shift, written)

        return Thrown(count, sides, make)

    def quest_pool(self, count: Node, target: int) -> Node:
        times = self.scan.take(_MULTIPLIER)
        with self.scan.blaming(times.start() if times else 0):
            multiplier = parse_number(times[1] or times[2]) if times else None
        return Thrown(count, Constant(10), lambda dice, _: Pool(dice, target), multiplier)
