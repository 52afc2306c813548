# Each target first makes sure that .venv holds what it needs.
PYTHON ?= python3
BIN := .venv/bin
OLDEST := build/oldest

.PHONY: run test quick oldest lint benchmark

run: .venv/installed-app
	$(BIN)/predprey serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

quick: .venv/installed-dev
	$(BIN)/pytest -m quick -n 2 $(ARGS)

# The tests on the oldest release of each requirement, with the newest tools that go with those.
oldest: .venv/installed-dev
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip compile --quiet --python $(OLDEST) --resolution lowest-direct --extra pettingzoo pyproject.toml >$(OLDEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(OLDEST) --constraints $(OLDEST)/pins.txt --editable '.[dev]'
	$(OLDEST)/bin/pytest $(ARGS)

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
