"""Headings for the options in --help."""

from typing import TYPE_CHECKING

from typer.core import TyperCommand

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

MODEL = "Model"
LEARNING = "Learning"
ANSWERS = "Answers"
GATES = "Gates"
PICTURES = "Reading pictures"
TABLES = "Reading tables"
OUTPUT = "Output"


class CommandWithHeadings(TyperCommand):
    """Groups the options in plain help too. Typer does so only on a terminal, with rich."""

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if row := parameter.get_help_record(ctx):
                default = "Arguments" if parameter.param_type_name == "argument" else "Options"
                heading = getattr(parameter, "rich_help_panel", None) or default
                sections.setdefault(heading, []).append(row)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
