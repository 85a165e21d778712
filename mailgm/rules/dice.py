"""Dice that anyone can check once the game's seed is published."""

import hashlib

from mailgm.rules.records import record


@record("throw")
class Throw:
    """One throw of a game's dice, with its number in that game."""

    number: int
    sides: int
    faces: tuple[int, ...]


def throw(seed: str, number: int, dice: int, sides: int) -> Throw:
    """Throw dice, in a way that follows from the seed.

    Die k of throw n shows 1 + SHA-256("<seed>/roll/<n>/<k>") modulo the sides, with n and k counted from 1.
    """
    faces = []
    for die in range(1, dice + 1):
        digest = hashlib.sha256(f"{seed}/roll/{number}/{die}".encode()).hexdigest()
        faces.append(1 + int(digest, 16) % sides)
    return Throw(number, sides, tuple(faces))
