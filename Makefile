PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint deploy/constraints.txt

.PHONY: demo test lint

demo: .venv/installed
	rm -rf .demo
	REPROCHECK_HOME=.demo REPROCHECK_DATABASE_URL= $(BIN)/reprocheck demo $(ARGS)

# Many tests start the command. Where Python is told to keep no bytecode, each would compile it afresh.
test: .venv/installed-test
	$(BIN)/python -m compileall -q bot checks
	$(BIN)/pytest --numprocesses 3 --dist worksteal --quiet

lint: .venv/installed-lint .venv/installed-ocr
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/installed: pyproject.toml deploy/constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(PIP) --editable '.[$*]'
	touch $@
