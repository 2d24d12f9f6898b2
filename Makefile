PYTHON ?= python3
BIN := .venv/bin
# `make bench CORPUS=en-wiki/` also times joining and counting.
# The release that the figures in docs/ were measured with. `make TORCH=torch lab` takes the newest.
TORCH ?= torch==2.13.0

ifneq ($(wildcard ../shared/mirror),)
export COMPOUNDLAB_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: lab app test check wheel bench notebooks

lab: .venv/.installed
	$(BIN)/compoundlab lab notebooks $(ARGS)

app: .venv/.installed
	$(BIN)/pip install --quiet -e ".[app]"
	$(BIN)/compoundlab app $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest $(ARGS)

check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/.installed
	$(BIN)/python tests/installed/check.py "$(TORCH)" $(ARGS)

bench: .venv/.installed-dev
	$(BIN)/pip install --quiet -e ".[peers]"
	$(BIN)/python tests/benchmarks/everything.py
	$(BIN)/python tests/benchmarks/search.py
	$(BIN)/python tests/benchmarks/explorer.py
	$(BIN)/python tests/benchmarks/atlas.py
	$(BIN)/python tests/benchmarks/splitter.py
	$(BIN)/python tests/benchmarks/ranking.py
	$(BIN)/python tests/benchmarks/vector_files.py
	$(BIN)/python tests/benchmarks/compositionality.py
	$(BIN)/python tests/benchmarks/building.py
	$(BIN)/python tests/benchmarks/scale.py
	$(if $(CORPUS),$(BIN)/python tests/benchmarks/corpus.py $(CORPUS))
	$(BIN)/python tests/benchmarks/relations.py
	$(BIN)/python tests/benchmarks/thesis_size.py
	$(BIN)/python tests/benchmarks/composers.py $(ARGS)

notebooks: .venv/.installed-dev
	$(BIN)/python tests/notebooks/refresh.py $(ARGS)

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install "$(TORCH)" -e .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install "$(TORCH)" -e ".[app,cluster,dev,pretrained,spacy]"
	touch $@
