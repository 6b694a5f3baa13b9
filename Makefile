# Each target is one plain command. Without make, install the project and type that command.
PYTHON ?= python3
PORT ?= 8000
INSTALLED := .venv/installed
NODE := .venv/node-installed
MODULES := book/_runtime/node_modules
# The site as it was last built, or else a preview.
SITE := _build/html/index.html runtime $(MODULES)/.installed
RUN := PATH="$(CURDIR)/.venv/bin:$$PATH"
# A process for each core, and one thread in each, so that NumPy's threads do not compete.
PYTEST := $(RUN) OMP_NUM_THREADS=1 pytest --numprocesses=auto --maxprocesses=8

.PHONY: book serve lab preview runtime refresh install lint check test test-site test-package
.PHONY: test-all test-mutants test-experiments test-browsers bench bench-site
.NOTPARALLEL:

book: $(INSTALLED)
	$(RUN) jupyter-book build . --all --warningiserror --nitpick --keep-going

serve: $(NODE)
	$(RUN) python -m book._runtime.serve --port $(PORT)

lab: $(INSTALLED)
	$(RUN) jupyter lab book

preview: $(INSTALLED)
	$(RUN) python book/_ext/book_preview.py

runtime: $(NODE)
	$(RUN) python -m book._runtime.fetch

refresh: $(INSTALLED)
	$(RUN) python -m mini_ml_book.refresh $(NOTEBOOKS)

lint: $(MODULES)/.installed
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports --no-logo
	$(RUN) node $(MODULES)/eslint/bin/eslint.js --config book/_runtime/eslint.config.js .

# The cells of a notebook share a kernel, so in these two each file goes to one process.
check: $(INSTALLED)
	$(PYTEST) --dist=loadfile --chapter="$(CHAPTER)" book tests/book

test: $(INSTALLED)
	$(PYTEST) --dist=loadfile

test-site: $(SITE)
	$(PYTEST) --dist=worksteal tests/site

test-package:
	PYTHON=$(PYTHON) .ci/check-package

test-all: lint test test-package test-mutants test-experiments book test-site test-browsers

test-mutants: $(INSTALLED)
	$(PYTEST) --dist=worksteal -m deep tests/book

test-experiments: $(INSTALLED)
	$(PYTEST) --dist=worksteal -m deep --ignore=tests/book

test-browsers: $(SITE)
	$(PYTEST) --dist=worksteal -m deep tests/site

bench: $(INSTALLED)
	$(RUN) python -m tests.benchmarks

bench-site: $(SITE)
	$(RUN) python -m tests.benchmarks.pages
	$(RUN) python -m tests.benchmarks.first_verdict
	$(RUN) python -m tests.benchmarks.gradebook

install: $(MODULES)/.installed

_build/html/index.html:
	$(MAKE) preview

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable ".[course,book,checks]"
	touch $@

$(NODE): $(INSTALLED)
	.venv/bin/python -m pip install --quiet --editable ".[runtime]"
	touch $@

$(MODULES)/.installed: book/_runtime/package.json $(NODE)
	$(RUN) npm install --prefix book/_runtime
	touch $@
