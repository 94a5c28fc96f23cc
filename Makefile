PYTHON ?= python3
STACK ?= dev
BIN := .venv/bin
UV := $(BIN)/uv pip install --quiet --python $(BIN)/python
SLOW := (sandbox or network or slow) and not demo

# Without bytecode, every run would compile the clouds' SDKs again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test test-slow lint docs bench golden

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gpufleet needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv==0.13.15
	$(UV) -r requirements.txt
	@echo "Compiling the modules that a stack imports"
	-@printf 'tests/compatibility/stacks/v1/Pulumi.%s.yaml\n' aks gke eks \
		| xargs -n 1 -P 3 $(BIN)/gpufleet render >/dev/null 2>&1
	@touch $@

.venv/linters: .venv/installed requirements-lint.txt
	$(UV) -r requirements-lint.txt
	@touch $@

demo: setup
	$(BIN)/gpufleet plan $(STACK)
	$(BIN)/gpufleet sandbox up $(STACK) --stop

# Each file stays on one worker, so that its tests share their sandbox.
test: setup
	$(BIN)/pytest -n auto --dist loadfile -m "not ($(SLOW))"

# These tests often wait, so three keep two cores busy.
test-slow: .venv/linters
	$(BIN)/pytest -n 3 --dist loadfile -m "$(SLOW)"

lint: .venv/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/shellcheck .ci/run gpufleet/scripts/*.sh .github/scripts/*.sh

docs: setup
	$(BIN)/python -m tools.reference

bench: setup
	$(BIN)/python -m tools.bench $(PARTS)

golden: setup
	UPDATE_GOLDEN=1 $(BIN)/pytest -q tests/compatibility/test_golden.py
