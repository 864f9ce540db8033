"""Where a rule's dice and answers come from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from dantian.dice import Draw
from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.blocks import Roll
from dantian.engine.choices import Pause, Policy, Question, spell_answer
from dantian.errors import Invalid
from dantian.names import fold

Value = TypeVar("Value", bound=Hashable)

AUTO = "auto"


class Tape(ABC):
    """One run's dice and answers. Play, odds and simulation differ only in their tapes."""

    narrating = False
    """Whether anyone will read the report."""
    resumed = False

    def __init__(self, advance: Iterable[str] = ()) -> None:
        self.advance = list(advance)
        self.answers: list[str] = []
        self.misfits: list[tuple[str, Invalid]] = []
        """The answers given in advance that their question did not accept, and why."""
        self.policies: set[str] = set()

    @abstractmethod
    def draw(
        self, draw: Draw[Value], label: str, to: Audience = EVERYONE
    ) -> tuple[Value, Roll | None]:
        """The draw's value, and the roll to report."""

    def enter_loop(self) -> None:  # noqa: B027
        """A rule is about to repeat a step an unknown number of times."""

    def decide(self, who: str | None, policy: Policy[Any], accept: Callable[[str], Any]) -> Any:
        """A pick that a policy makes. `accept` reads back one that was made before."""
        self.policies.add(policy.name)
        return policy.choose()

    def answer(self, question: Question, standing: str | None, policy: Policy[Any] | None) -> Any:
        """Answer from what was given in advance, else from the sheet, else by `unanswered`."""
        forced = question.kind == "pick" and len(question.options) == 1
        value = None
        if given := self.advance[0] if self.advance else standing:
            try:
                value = self._accepted(question, given, policy)
                del self.advance[:1]
            except Invalid as error:
                if self.advance and not forced:
                    self.misfits.append((given, error))
                    # Later answers were meant for the questions after this one, which may differ.
                    self.advance.clear()
        if value is None:
            value = question.options[0] if forced else self.unanswered(question, policy)
        self.answers.append(spell_answer(value))
        return value

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        """With no one to ask, the question's policy answers."""
        if policy is None and question.kind == "pick":
            policy = Policy("first option", lambda: question.options[0])
        if policy is None:
            raise Pause(question)
        return self.decide(question.who, policy, question.accept)

    def _accepted(self, question: Question, answer: str, policy: Policy[Any] | None) -> Any:
        if policy and fold(answer) == AUTO and AUTO not in map(fold, question.options):
            return self.decide(question.who, policy, question.accept)
        return question.accept(answer)


class Reached(Exception):
    """The rule has come to its first die or question."""


class Probe(Tape):
    """Runs a rule only as far as it could refuse."""

    def _stop(self, *_: Any) -> Any:
        raise Reached

    draw = answer = decide = enter_loop = _stop  # type: ignore[assignment]
