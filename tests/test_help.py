"""What --help says, in a pipe and on a terminal."""

import re
from importlib import import_module

import pytest
import typer
from transcripts import on_terminal

from perceptron_cli.cli.main import COMMANDS, build_app

MOST_OPTIONS_UNDER_A_HEADING = 12


def parameters_of(command):
    return typer.main.get_command(build_app([command])).commands[command].params


def words(text):
    """The text on one line, without the frames of a terminal's panels."""
    return " ".join(text.replace("│", " ").split())


@pytest.mark.parametrize("line", ["perceptron --help", "perceptron --help | cat"])
@pytest.mark.parametrize("columns", ["60", "80"])
def test_no_summary_is_cut_short(line, columns):
    shown = words(on_terminal(line, COLUMNS=columns))
    for name in COMMANDS:
        command = getattr(import_module(f"perceptron_cli.cli.{name}"), name)
        summary = command.__doc__.split("\n\n")[0]
        assert words(f"{name} {summary}") in shown


@pytest.mark.parametrize("command", COMMANDS)
def test_every_argument_and_option_has_help(command):
    assert [parameter.name for parameter in parameters_of(command) if not parameter.help] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pipe_gets_every_option_in_short_lists(cli, command):
    sections = re.split(r"^[A-Z].*:$", cli(command, "--help").out, flags=re.MULTILINE)
    lists = [re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE) for text in sections[1:]]
    options = [own.opts[0] for own in parameters_of(command) if own.param_type_name == "option"]
    assert sorted(option for listed in lists for option in listed) == sorted([*options, "--help"])
    assert max(map(len, lists)) <= MOST_OPTIONS_UNDER_A_HEADING
