PYTHON ?= python3
RECIPE ?= quick
RUN ?= runs/$(basename $(notdir $(RECIPE)))
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: train play test test-slow lint install

train: $(INSTALLED)
	$(BIN)/belote-rl train $(RECIPE) --out $(RUN)

play: $(INSTALLED)
	$(BIN)/belote-rl play

test: $(INSTALLED)
	$(BIN)/pytest -m "not slow"

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "belote-rl needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
