"""How much the judge takes from one letter or one person. Each field is a key of `[limits]` in the configuration."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The limits in force. docs/configuration.md says what each one counts."""

    message_bytes: int = 25 * 1024 * 1024
    message_lines: int = 500_000
    mime_depth: int = 20
    mime_parts: int = 500
    html_depth: int = 200
    command_lines: int = 2000
    command_characters: int = 300_000
    line_length: int = 2000
    press_length: int = 50_000
    condition_depth: int = 10
    work_steps: int = 150_000
    unproved_answers_per_hour: int = 5
    answers_per_day: int = 200
    stranger_answers_per_day: int = 100
    press_mails_per_day: int = 200
