"""The entry point: it builds the Typer app, and turns every error into a message and exit 2."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from perceptron_cli import __version__
from perceptron_cli.cli.headings import CommandWithHeadings
from perceptron_cli.errors import InputError, describe
from perceptron_cli.show.terminal import pipes
from perceptron_cli.show.terminal.output import print_message

INTERRUPTED_STATUS = 130

COMMANDS = (
    "store",
    "train",
    "recall",
    "evaluate",
    "add",
    "forget",
    "inspect",
    "gates",
    "trace",
    "activations",
    "capacity",
)


def _version(asked: bool) -> None:
    if asked:
        print(f"perceptron {__version__}")
        raise typer.Exit


def _perceptron(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Build, train and test perceptrons, and see how they work.

    A model learns to give each input its name (its class). An input that you then ask it about is a
    cue (a query). For a command's options, run: perceptron COMMAND --help

    Example: perceptron store faces/ names/ -o w.npz
    """


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """Return the app. Typer studies each command it is given, so it gets only the one called."""
    called = [name for name in arguments[:1] if name in COMMANDS]
    app = typer.Typer(
        callback=_perceptron,
        no_args_is_help=True,
        add_completion=not called,
        rich_markup_mode="markdown" if sys.stdout.isatty() and sys.stderr.isatty() else None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in called or COMMANDS:
        # A value such as -1 must not be taken for an option.
        settings = {"ignore_unknown_options": name == "activations"}
        command = getattr(import_module(f"perceptron_cli.cli.{name}"), name)
        # Typer would cut a summary to fit one line, but it wraps one that it is given.
        summary = (command.__doc__ or "").partition("\n")[0]
        app.command(cls=CommandWithHeadings, short_help=summary, context_settings=settings)(command)
    return app


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit code."""
    try:
        try:
            # Typer expands wildcards on Windows, but only in arguments that it reads itself.
            app = build_app(sys.argv[1:] if arguments is None else arguments)
            typer.main.get_command(app)(arguments, prog_name="perceptron")
        finally:
            sys.stdout.flush()
    except SystemExit as done:
        if pipes.any_pipe_closed() and done.code != INTERRUPTED_STATUS:
            return pipes.CLOSED_PIPE_STATUS
        return int(done.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
    except MemoryError:
        message = "There is not enough memory. Try fewer inputs, or a smaller --size or --hidden."
    except (InputError, OSError) as error:
        message = describe(error)
    except Exception as error:  # exit 1 would mean "unknown" to a script
        if os.environ.get("PERCEPTRON_DEBUG"):
            raise
        message = f"Unexpected {error!r}. This is a bug; PERCEPTRON_DEBUG=1 shows where."
    else:
        return 0
    print_message("error", message)
    return 2


def _prepare_streams() -> None:
    """Make printing safe, whatever the text is and wherever the streams lead."""
    for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, stream) is None:  # it was closed: nothing comes in, and nobody listens
            setattr(sys, stream, open(os.devnull, mode))  # noqa: SIM115
            # This reference keeps the file open after the stream is replaced below.
            setattr(sys, f"__{stream}__", getattr(sys, stream))
    if sys.stdout.isatty():
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    else:
        sys.stdout = pipes.tolerating_closed_pipe(sys.stdout, "utf-8")
    if not sys.stderr.isatty():
        sys.stderr = pipes.tolerating_closed_pipe(sys.stderr, sys.stderr.encoding)


def main() -> None:
    """Build, train and test perceptrons, and see how they work.

    A model learns to give each input its name (its class). An input that you then ask it about is a
    cue (a query). For a command's options, run: perceptron COMMAND --help

    Example: perceptron store faces/ names/ -o w.npz
    """
    # Imports make many objects and little garbage, so it is collected less often than usual.
    gc.set_threshold(200_000)
    # Idle BLAS threads would otherwise spin, and take a core from our own threads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    _prepare_streams()
    code = run()
    # Python ends by searching every module for garbage, which takes longer than many commands.
    # Only a user's own activation could have left any that matters, such as an open file.
    if not any(argument.startswith("--activation") for argument in sys.argv):
        gc.freeze()
    sys.exit(code)
