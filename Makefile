BIN := .venv/bin
# A pyenv shim can be on the PATH and still not run, so uv is tried and not only looked up.
UV := $(if $(shell uv --version 2>/dev/null),uv,.tools/bin/uv)
# Rasa needs 3.10. Given only a version, uv finds that Python or downloads it.
PYTHON ?= $(or $(addsuffix /bin/python,$(shell pyenv prefix 3.10 2>/dev/null)),3.10)
INSTALL := $(UV) pip install --python $(BIN)/python --constraint constraints.txt --editable

.PHONY: run install test lint services pins

run: install
	$(BIN)/menpai serve $(ARGS)

install: .venv/bot.installed

test: lint services
	$(BIN)/pytest $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

services:
	scripts/install_services.sh

pins: | $(filter .tools/%,$(UV))
	$(UV) pip compile pyproject.toml --all-extras --python $(PYTHON) --quiet \
		--no-header --no-annotate --output-file constraints.txt

# With pip, so that the docs' `pip install` lines reach this environment once it is activated.
.venv/bot.installed: pyproject.toml constraints.txt | $(BIN)/python $(filter .tools/%,$(UV))
	$(INSTALL) ".[bot]" pip
	touch $@

.venv/dev.installed: .venv/bot.installed | $(filter .tools/%,$(UV))
	$(INSTALL) ".[bot,train,dev]"
	touch $@

$(BIN)/python: | $(filter .tools/%,$(UV))
	$(UV) venv --clear --python $(PYTHON) .venv

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
