HOST =
PORT ?= 8000
VENV ?= .venv
BIN = $(VENV)/bin
# The system's own comes first, since one built from source, as pyenv's is, is often far slower.
SYSTEM_PYTHON = $(shell /usr/bin/python3 -c 'import ensurepip' 2>/dev/null && echo /usr/bin/python3)
PYTHON ?= $(shell for python in $(SYSTEM_PYTHON) python3 python3.13 python3.12 python3.11 python3.14; do \
	$$python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null \
	&& echo $$python && break; done)
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# Tests start many processes, and without bytecode each would compile the source again.
PYTEST = PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: run test test-slow lint bench screenshots keep-backup test-tools

run: $(VENV)/installed
	@scripts/need postgresql
	@scripts/need fonts || echo "Until then, PDFs print only Latin, Greek and Cyrillic names."
	@exec $(BIN)/chase-the-ace up --demo $(if $(HOST),--host $(HOST)) --port $(PORT)

test: test-tools
	$(PYTEST) $(ARGS)

test-slow: test-tools
	@scripts/need firefox
	$(INSTALL) -e '.[dev,firefox]'
	$(PYTEST) -m slow $(ARGS)

lint: $(VENV)/installed-dev scripts/browsers/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node scripts/browsers/check.js
	@scripts/need postgresql
	scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	CHASE_DATA_DIR=$$scratch $(BIN)/chase-the-ace makemigrations --check --dry-run

bench: $(VENV)/installed-dev
	@scripts/need postgresql chromium wrk
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: test-tools
	$(BIN)/python -m scripts.screenshots

# Run at each release, and commit the three files that it writes.
keep-backup: test-tools
	$(BIN)/python -m tests.site.kept_backups
	$(BIN)/python -m tests.site.kept_names

test-tools: $(VENV)/installed-dev
	@scripts/need postgresql chromium redis poppler gettext fonts
	@scripts/need headless-shell || echo "Until then, the browser tests take longer."

scripts/browsers/node_modules: scripts/browsers/package-lock.json
	@scripts/need npm
	cd scripts/browsers && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Install Python 3.11, 3.12, 3.13 or 3.14, then try again." >&2; exit 1; }
	@PYTHON=$(PYTHON) scripts/need venv
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing. The first time takes about a minute."
	@$(INSTALL) -e .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[dev]'
	@touch $@ $(VENV)/installed
