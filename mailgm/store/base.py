"""What every table shares."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Enum, MetaData
from sqlalchemy.orm import DeclarativeBase

from mailgm.store.columns import SafeText, UtcDateTime


def _stored_values(enum: type[StrEnum]) -> list[str]:
    """Have an enum's values stored, and not its members' names, so that the members can be renamed."""
    return [member.value for member in enum]


class Base(DeclarativeBase):
    """Gives every table the same names for its constraints, and the same column type for each Python type."""

    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        datetime: UtcDateTime,
        str: SafeText,
        StrEnum: Enum(StrEnum, native_enum=False, length=20, values_callable=_stored_values),
    }
