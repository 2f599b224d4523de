VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
RUN := .venv/bin/python -m
READY := .venv/ready
IS_SUPPORTED := -c 'import sys; sys.exit(not sys.version.startswith("$(VERSION)."))'
LOCK_BEFORE := .dvc/tmp/lock-before.yaml

.PHONY: replicate verify retrain test mutations paper publish bench lint clean install

replicate: $(READY) .dvc/config.local
	@mkdir -p .dvc/tmp && cp dvc.lock $(LOCK_BEFORE)
	$(RUN) dvc repro
	@echo && cat results/overview/claims.md && echo
	@sh scripts/stage pipeline provenance $(LOCK_BEFORE)

verify: $(READY)
	$(RUN) flappylab verify

retrain: $(READY) .dvc/config.local
	$(RUN) dvc repro --force

test: $(READY)
	$(RUN) pytest -n auto --dist worksteal

mutations: replicate
	$(RUN) tests.mutations $(NUMBERS)

paper: $(READY) .dvc/config.local
	@command -v latexmk >/dev/null || { echo "The paper needs LaTeX. Install TeX Live, or on" \
		"Debian: apt-get install latexmk texlive-latex-extra lmodern" >&2; exit 1; }
	$(RUN) dvc repro -s paper/dvc.yaml:paper

publish: replicate
	sh scripts/stage pipeline publish
	$(RUN) dvc repro
	$(RUN) scripts.refresh_readme

bench: replicate
	$(RUN) pip install --quiet -r benchmarks/requirements.txt
	$(RUN) benchmarks $(PARTS)

lint: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

clean: $(READY)
	$(RUN) flappylab prune
	rm -rf dist dvc_plots paper/build src/flappylab/__pycache__

install: $(READY)

# An environment that another Python made is replaced. pygame has no wheel for this one, so pip
# compiles it, and would silently leave out pictures and fonts if their headers were missing.
$(READY): requirements.txt pyproject.toml .python-version
	@.venv/bin/python $(IS_SUPPORTED) 2>/dev/null || $(PYTHON) $(IS_SUPPORTED) 2>/dev/null || { \
		echo "flappylab needs Python $(VERSION). Name it: make PYTHON=/path/to/python" >&2; exit 1; }
	@command -v cc >/dev/null && pkg-config --exists SDL2_image SDL2_ttf || { \
		echo "Building pygame needs a C compiler, SDL2_image and SDL2_ttf. On Debian:" \
		"apt-get install gcc pkg-config libsdl2-image-dev libsdl2-ttf-dev" >&2; exit 1; }
	@.venv/bin/python $(IS_SUPPORTED) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(RUN) pip install --quiet -r requirements.txt
	touch $@

# A downloaded zip has no .git, and DVC must be told so.
.dvc/config.local:
	@test -e .git || printf '[core]\n    no_scm = true\n' > $@
