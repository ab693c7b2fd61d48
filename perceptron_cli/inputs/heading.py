"""What it takes to find a model's columns again in another table."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_cli.saved import Json, Saved, need


class Column(NamedTuple):
    """Numbers become one input. Text is read as its place in `values`, and each gets an input."""

    name: str
    position: int  # in its file, from 0
    values: Sequence[str] | None = None
    dates: str | None = None  # the order of day, month and year, if it holds dates

    @property
    def inputs(self) -> int:
        return 1 if self.values is None else len(self.values)

    def saved(self) -> Json:
        return {
            "name": self.name,
            "position": self.position,
            "values": self.values,
            "dates": self.dates,
        }

    @classmethod
    def restored(cls, saved: Saved) -> "Column":
        values = saved.each("values", str) if saved.has("values") else None
        need((dates := saved.optional("dates", str)) in (None, "ymd", "dmy", "mdy"), "dates")
        return cls(saved.get("name", str), saved.get("position", int), values, dates)


class Heading(NamedTuple):
    columns: Sequence[Column]  # the inputs
    label: Column | None  # None if the labels were in another file
    header: Sequence[str]  # empty if the table had none
    width: int  # its number of columns
    decimal: str | None  # its decimal mark, if it showed one

    def saved(self) -> Json:
        columns = {
            "columns": [c.saved() for c in self.columns],
            "label": self.label and self.label.saved(),
        }
        return {**columns, "header": self.header, "width": self.width, "decimal": self.decimal}

    @classmethod
    def restored(cls, saved: Saved) -> "Heading | None":
        if not saved.fields.get("columns"):
            return None
        header, width = saved.each("header", str), saved.get("width", int)
        columns = [Column.restored(part) for part in saved.parts("columns")]
        label = Column.restored(saved.part("label")) if saved.has("label") else None
        places = range(min(len(header) or width, width))
        need(all(column.position in places for column in (*columns, label) if column), "columns")
        need((decimal := saved.optional("decimal", str)) in (None, ".", ","), "decimal mark")
        return cls(columns, label, header, width, decimal)
