"""Getting one valid answer for `mailgm init`, from an option or from the host."""

import sys
from typing import Any

import click
from pydantic import TypeAdapter, ValidationError

from mailgm.cli._terminal import echo_escaped
from mailgm.host import HostError


class InputEndedError(HostError):
    """The input ended, or the host broke off, before a question was answered."""

    def __init__(self, question: str, option: str) -> None:
        super().__init__(f'Nothing was written. The input ended at "{question}". Answer it, or give {option}.')


class OptionNeededError(HostError):
    """There is no answer to a question, and the host has said not to ask."""

    def __init__(self, option: str) -> None:
        super().__init__(f"Nothing was written. With --no-input, {option} is needed.")


class Questions:
    """Asks the host only what the command line's options haven't already answered."""

    def __init__(self, options: dict[str, Any], no_input: bool) -> None:
        self.options = options
        self.no_input = no_input

    def ask(
        self,
        key: str,
        question: str,
        value_type: Any,
        default: str | None = None,
        *,
        take_default: bool = False,
        secret: bool = False,
    ) -> Any:
        """Get one valid answer: from the option called `key` if it was given, and otherwise from the host.

        With `take_default`, or with --no-input, the default is taken without asking.
        """
        option = "--" + key.replace("_", "-")
        answer = self.options.get(key)
        if answer is None and not (take_default or self.no_input):
            return _prompt_until_valid(question, value_type, default, secret, option)
        if answer is None:
            answer = default
        if answer is None:
            raise OptionNeededError(option)
        try:
            return TypeAdapter(value_type).validate_python(answer)
        except ValidationError as error:
            raise HostError(f"Nothing was written. {option}: {first_problem(error)}") from None

    def ask_choice(self, key: str, question: str, choices: list[str]) -> str:
        """Get one of a few words, of which the first is the default.

        The question is put only at a terminal, so that answers piped from a file needn't include it.
        """
        if self.options[key]:
            return str(self.options[key]).lower()
        if self.no_input or not sys.stdin.isatty():
            return choices[0]
        return str(click.prompt(question, choices[0], type=click.Choice(choices, case_sensitive=False)))


def _prompt_until_valid(question: str, value_type: Any, default: str | None, secret: bool, option: str) -> Any:
    while True:
        typed = _prompt(question, default, secret, option)
        try:
            return TypeAdapter(value_type).validate_python(typed)
        except ValidationError as error:
            echo_escaped(f"That won't do: {first_problem(error)}")


def _prompt(question: str, default: str | None, secret: bool, option: str) -> str:
    hide_input = secret and sys.stdin.isatty()
    try:
        typed: str = click.prompt(question, default, hide_input=hide_input, show_default=bool(default))
    except click.Abort:
        click.echo()
        raise InputEndedError(question, option) from None
    # The answers may be piped from a file that was saved on Windows.
    typed = typed.lstrip("\ufeff").rstrip("\r")
    if secret:
        return typed
    return typed.strip() or default or ""


def first_problem(error: ValidationError) -> str:
    """Say what is wrong with a value, without pydantic's own preamble."""
    return error.errors()[0]["msg"].removeprefix("Value error, ")
