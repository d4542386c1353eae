PYTHON ?= python3
BIN := .venv/bin
PACKAGES := .venv/.installed
# The tests of React, Vue, Lit and jQuery pages need npm; without it they are skipped.
FRAMEWORKS := $(if $(shell command -v npm),node_modules/.installed)

.PHONY: demo lab test lint browser

demo: browser
	$(BIN)/intact demo

lab: browser
	$(BIN)/intact lab

test: browser $(FRAMEWORKS)
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

browser: $(PACKAGES)
	@$(BIN)/intact install-browser

$(PACKAGES): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --upgrade pip
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[local,cluster,dev]'
	@touch $@

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@
