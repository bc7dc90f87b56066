PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow test-all test-engines bench lint

run: .venv/installed
	$(BIN)/samescale app

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup

# The long simulations and the walks through the pages. Needs chromium on PATH.
test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup -m "slow and not engines"

test-all: test test-slow

# Needs PostgreSQL, Java and LibreOffice: on Debian, postgresql, default-jre-headless, libreoffice-calc,
# libreoffice-impress and poppler-utils.
test-engines: .venv/installed-dev
	$(BIN)/python -m pip install --quiet -e ".[spark,ibis]"
	$(BIN)/pytest -m engines tests

# Needs chromium on PATH. To run some parts only: make bench PARTS="library pages"
bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(PARTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Samescale needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
