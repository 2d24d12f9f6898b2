PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

ifneq ($(wildcard ../shared/mirror),)
export COMPOUNDLAB_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: lab app test test-all test-long check wheel bench notebooks

lab: $(VENV)/.installed
	$(BIN)/compoundlab lab notebooks $(ARGS)

app: $(VENV)/.installed
	$(BIN)/compoundlab app $(ARGS)

test: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/.installed-dev
	$(PYTEST) -m "not long" $(ARGS)

test-long: $(VENV)/.installed-dev
	$(PYTEST) -m long $(ARGS)

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel:
	$(PYTHON) tests/installed/check.py $(ARGS)

# The peer gensim needs the conda route: make bench VENV=$CONDA_PREFIX. CORPUS=en-wiki/ also times joining and counting.
bench: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet -e ".[peers]"
	$(BIN)/python tests/benchmarks/everything.py
	$(BIN)/python tests/benchmarks/search.py
	$(BIN)/python tests/benchmarks/explorer.py
	$(BIN)/python tests/benchmarks/atlas.py
	$(BIN)/python tests/benchmarks/classroom.py
	$(BIN)/python tests/benchmarks/splitter.py
	$(BIN)/python tests/benchmarks/ranking.py
	$(BIN)/python tests/benchmarks/vector_files.py
	$(BIN)/python tests/benchmarks/compositionality.py
	$(BIN)/python tests/benchmarks/verdicts.py
	$(BIN)/python tests/benchmarks/sentences.py
	$(BIN)/python tests/benchmarks/encoding.py
	$(BIN)/python tests/benchmarks/building.py
	$(BIN)/python tests/benchmarks/scale.py
	$(if $(CORPUS),$(BIN)/python tests/benchmarks/corpus.py $(CORPUS))
	$(BIN)/python tests/benchmarks/relations.py
	$(BIN)/python tests/benchmarks/thesis_size.py
	$(BIN)/python tests/benchmarks/composers.py $(ARGS)

notebooks: $(VENV)/.installed-dev
	$(BIN)/python tests/notebooks/refresh.py $(ARGS)

$(VENV)/.installed: pyproject.toml
	test -d $(VENV)/conda-meta || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -e .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install -e ".[cluster,dev,pretrained,spacy]"
	touch $@
