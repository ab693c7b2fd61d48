PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs benchmark

demo: .venv/.installed
	$(BIN)/perceptron store samples/faces samples/names -o w.npz
	$(BIN)/perceptron recall w.npz samples/face.png

test: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

docs: .venv/.installed-test
	$(BIN)/cog -r docs/commands.md
	$(BIN)/python tests/transcripts.py

benchmark: .venv/.installed-benchmark
	$(BIN)/python benchmarks/run.py $(ARGS)

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
