"""Answering yes-or-no questions that depend on each other, in a way that no order of asking can change.

A question is settled when it comes out the same however the open questions that it asks are answered. When no more
can be settled, some depend on each other in a circle, which the caller breaks.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from mailgm.rules.board import spread

Q = TypeVar("Q", bound=Hashable)


class Solver(Generic[Q]):
    """Settles a set of questions. `work_out` answers one of them, and calls `ask` for each other that it needs."""

    def __init__(self, work_out: Callable[[Q], bool]) -> None:
        self.answers: dict[Q, bool] = {}
        self._work_out = work_out
        self._guesses: dict[Q, bool] = {}

    def ask(self, question: Q) -> bool:
        """Give the answer to a settled question, or the present guess at an open one. A new guess is yes."""
        answer = self.answers.get(question)
        if answer is None:
            return self._guesses.setdefault(question, True)
        return answer

    def answer_with(self, question: Q, guesses: Mapping[Q, bool]) -> bool:
        """Work out an answer under these guesses at the open questions. Any other is guessed to be yes."""
        self._guesses = dict(guesses)
        return self._work_out(question)

    def settle(self, questions: Iterable[Q], break_circle: Callable[[list[Q]], None]) -> None:
        """Answer all the questions. `break_circle` must add to `answers` at least one of those that it is given."""
        waiting = list(questions)
        while waiting:
            for question in waiting:
                self._try_to_settle(question)
            if not any(question in self.answers for question in waiting):
                break_circle(self._find_circle(waiting))
            waiting = [question for question in waiting if question not in self.answers]

    def _try_to_settle(self, question: Q) -> None:
        cases = self._cases(question)
        first, _ = next(cases)
        if all(answer == first for answer, _ in cases):
            self.answers[question] = first

    def _cases(self, question: Q) -> Iterator[tuple[bool, dict[Q, bool]]]:
        """Give the answer under each way of guessing at the open questions that it asks, with those guesses.

        Which questions are asked depends on the answers to the earlier ones, so the cases form a tree. Each run
        guesses yes to every new question. For each of those, a later run keeps the guesses before it and guesses no.
        """
        pending: list[dict[Q, bool]] = [{}]
        for given in pending:  # The list grows as it is walked.
            answer = self.answer_with(question, given)
            guesses = list(self._guesses.items())
            yield answer, dict(guesses)
            for index in range(len(given), len(guesses)):
                new_question, _ = guesses[index]
                branch = dict(guesses[:index])
                branch[new_question] = False
                pending.append(branch)

    def _find_circle(self, waiting: list[Q]) -> list[Q]:
        """Find a circle that waits for nothing outside itself. The smallest closed set of questions is one."""
        needs: dict[Q, set[Q]] = {}
        for question in waiting:
            needs[question] = set()
            for _, guesses in self._cases(question):
                needs[question].update(guesses)
        closed_sets = [spread([question], needs.__getitem__) for question in waiting]
        circle = min(closed_sets, key=len)
        return [question for question in waiting if question in circle]
