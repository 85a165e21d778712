"""Judges to measure. One game is played by mail, and the others are copies of its rows, with players of their own."""

import random
import secrets
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import Table, func, insert, select
from sqlalchemy.orm import Session

from mailgm.club.games.history import Seating
from mailgm.club.outbox import keys
from mailgm.store.base import Base
from mailgm.store.games import Game
from mailgm.store.mail import Outgoing
from mailgm.store.people import Person
from tests.correspondence import GM, Postbox, letter
from tests.post.servers import free_port

_OPENINGS = {
    "AUSTRIA": {"A Vienna": "Gal Tyrolia Boh", "A Bud": "Serbia Rum Gal", "F Tri": "Albania Adr Ven"},
    "ENGLAND": {"F London": "Nth Eng Wales", "F Edi": "Nwg Nth Clyde", "A Lvp": "Yorkshire Edi Wales"},
    "FRANCE": {"A Paris": "Bur Picardy Gas", "A Mar": "Spain Pie Bur", "F Bre": "MAO Eng Picardy"},
    "GERMANY": {"A Berlin": "Kiel Pru Silesia", "A Mun": "Ruhr Bur Tyrolia", "F Kie": "Denmark Hol Bal"},
    "ITALY": {"A Venice": "Tyrolia Pie Tri", "A Rom": "Apulia Tus Ven", "F Nap": "Ion Tys Apulia"},
    "RUSSIA": {"A Moscow": "Ukr Lvn", "A War": "Galicia Sil", "F Sev": "Bla Rum", "F StP/sc": "Bot Finland"},
    "TURKEY": {"A Constantinople": "Bul Smy", "A Smy": "Armenia Con Syria", "F Ank": "Bla Con Armenia"},
}


def orders_for(power: str, dice: random.Random) -> list[str]:
    return [f"{unit} - {dice.choice(places.split())}" for unit, places in _OPENINGS[power].items()]


def judge_with(folder: Path, games: int, seasons: int = 0) -> Postbox:
    """Games named g1, g2..., in which every power has written and held its ground for so many seasons."""
    judge = Postbox(folder, judge="redelivery_minutes = 0", more=f"[listen]\nport = {free_port()}\n")
    judge.now = datetime.now(UTC).replace(microsecond=0) - timedelta(days=2 + 7 * seasons)
    table = judge.game(name="g1", settings="SET DEADLINE in 7 days")
    for _ in range(seasons):
        table.hold()
        judge.tick(table.deadline)
    with judge.services.database.transaction() as session:
        model = {table: [row._asdict() for row in session.execute(_rows_of(table))] for table in _copied()}
        for number in range(2, games + 1):
            _copy(session, model, number)
    return judge


def order_letters(judge: Postbox, count: int, *games: str) -> list[bytes]:
    """Replies to the judge's last mail, from players picked at random in these games or in all."""
    dice = random.Random(1901)
    latest = select(func.max(Outgoing.id)).where(Outgoing.recipient != GM).group_by(Outgoing.recipient)
    latest = latest.where(Outgoing.game_name.in_(games)) if games else latest
    with judge.services.database.reading() as session:
        mails = session.scalars(select(Outgoing).where(Outgoing.id.in_(latest)).order_by(Outgoing.id)).all()
    return [
        letter(
            mail.recipient,
            "\n".join(orders_for(mail.recipient.partition("@")[0].upper(), dice)),
            to=mail.reply_to,
            subject=f"Re: {mail.subject}",
            headers={"In-Reply-To": mail.message_id},
        )
        for mail in dice.choices(mails, k=count)
    ]


def require_orders_taken(answers: list[bytes]) -> None:
    """Stop the benchmark unless each of these is the receipt for a full set of orders."""
    for answer in answers:
        if b"\n\nAll " not in answer:
            raise RuntimeError(f"Orders were not taken: {answer.decode()}")


def _copied() -> list[Table]:
    own = (Person.__table__, Game.__table__)
    return [table for table in Base.metadata.sorted_tables if table in own or "game_id" in table.c]


def _rows_of(table: Table) -> Any:
    if table is Person.__table__:
        return select(table).where(Person.address != GM)
    return select(table).where(table.c.game_id.is_not(None)) if "game_id" in table.c else select(table)


def _copy(session: Session, model: dict[Table, list[dict[str, Any]]], number: int) -> None:
    """`names` gives the copy's own text for whatever must differ, and `numbers` its own rows."""
    names = {"g1": f"g{number}"}
    numbers: dict[tuple[str, int], int] = {}
    for table, rows in model.items():
        for row in rows:
            new = {name: _changed(table, name, value, names, numbers, number) for name, value in row.items()}
            old = new.pop("id", None)
            added = session.execute(insert(table), new)
            if old is not None:
                numbers[table.name, old] = added.inserted_primary_key[0]


def _changed(
    table: Table, column: str, value: Any, names: dict[str, str], numbers: dict[tuple[str, int], int], number: int
) -> Any:
    for reference in table.c[column].foreign_keys:
        return numbers.get((reference.column.table.name, value), value)
    if isinstance(value, Seating):
        return replace(value, person=numbers.get(("people", value.person), value.person))
    if column == "serial":
        return number
    if value is None:
        return None
    if column in ("token", "key", "fingerprint"):
        return names.setdefault(value, keys.new_token())
    if column == "message_id":
        return f"<{secrets.token_hex(16)}@example.org>"
    if column == "reply_to":
        token = value.partition("@")[0].rpartition(".")[2]
        return value.replace("+g1.", f"+g{number}.").replace(token, names.get(token, token))
    if column in ("address", "recipient", "sender"):
        return value.replace("@example.net", f"@g{number}.example.net")
    return names.get(value, value) if column in ("name", "game_name") else value
