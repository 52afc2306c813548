# Each target first makes sure that .venv holds what it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/installed-app
	$(BIN)/predprey serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	npm run --silent lint

benchmark: .venv/installed-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit("predprey needs Python 3.11 or newer: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

EXTRAS_dev := [dev]
EXTRAS_benchmark := [dev,benchmark]

.venv/installed-%: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(BIN)/python -m pip install --quiet --editable '.$(EXTRAS_$*)'
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
