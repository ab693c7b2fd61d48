"""What it takes to find a model's columns in another table, and to read them in the same way."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_cli.inputs.columns import COLUMN_TYPES, Column
from perceptron_cli.saved import Json, Saved, need


class Notation(NamedTuple):
    """What is known of how a table writes numbers. It settles what 1,234 and 1.234 mean."""

    decimal_mark: str | None = None
    has_groups: bool = False  # The other mark is known to stand between the thousands.


class Heading(NamedTuple):
    columns: Sequence[Column]  # the inputs
    label: Column | None  # None if the labels were in another file
    header: Sequence[str]  # empty if the table had none
    width: int  # the table's number of columns
    notation: Notation

    def saved(self) -> Json:
        return {
            "columns": [{"kind": column.kind, **column.saved()} for column in self.columns],
            "label": self.label and self.label.saved(),
            "header": self.header,
            "width": self.width,
            "decimal": self.notation.decimal_mark,
            "digit_groups": self.notation.has_groups,
        }

    @classmethod
    def restored(cls, saved: Saved) -> "Heading | None":
        if not saved.fields.get("columns"):
            return None
        columns = [
            COLUMN_TYPES[part.get("kind", str)].restored(part) for part in saved.parts("columns")
        ]
        label = Column.restored(saved.part("label")) if saved.has("label") else None
        header = saved.each("header", str)
        width = saved.get("width", int)
        positions = range(min(len(header), width) if header else width)
        need(all(column.position in positions for column in (*columns, label) if column), "columns")
        notation = Notation(saved.optional("decimal", str), saved.get("digit_groups", bool))
        need(notation.decimal_mark in (None, ".", ","), "decimal mark")
        return cls(columns, label, header, width, notation)
