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

benchmark: .venv/.installed-benchmark .venv/contrib
	$(BIN)/python benchmarks/run.py $(ARGS)

# The peer LBPH needs another build of OpenCV than ours, so that build gets a folder of its own.
.venv/contrib: | .venv/.installed
	$(BIN)/python -m pip install --quiet --no-deps --target $@ opencv-contrib-python-headless

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
