PYTHON ?= python3
STACK ?= dev
BIN := .venv/bin

.PHONY: setup demo test lint docs bench golden

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gpufleet needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check -r requirements.txt
	@touch $@

.venv/linters: .venv/installed requirements-lint.txt
	$(BIN)/pip install --disable-pip-version-check --no-compile -r requirements-lint.txt
	@touch $@

demo: setup
	$(BIN)/gpufleet plan $(STACK)
	$(BIN)/gpufleet sandbox up $(STACK) --stop

test: setup
	$(BIN)/pytest -m ""

lint: .venv/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/shellcheck .ci/run gpufleet/scripts/*.sh .github/scripts/*.sh

docs: setup
	$(BIN)/python -m tools.reference

bench: setup
	$(BIN)/python -m tools.bench

golden: setup
	UPDATE_GOLDEN=1 $(BIN)/pytest -q tests/compatibility/test_golden.py
