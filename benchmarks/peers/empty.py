"""An empty Typer command that imports the modules named in its arguments."""

import sys

import typer

app = typer.Typer()


@app.command()
def main():
    for module in sys.argv[1:]:
        __import__(module)


app([])
