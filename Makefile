# The extras need the Python of .python-version. All else also runs on a later one.
PINNED := $(shell cat .python-version)
PYTHON ?= $(shell command -v python$(PINNED) || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.lock
BENCHMARKS ?= $(wildcard tests/benchmarks/bench_*.py)

.PHONY: demo test lint bench extras docs lock

demo: .venv/runtime
	$(BIN)/linkedtv demo $(if $(PORT),--port $(PORT))

# The tests start hundreds of commands, which without cached bytecode would each compile the source.
test: .venv/dev
	PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

bench: extras
	@failed=0; for script in $(BENCHMARKS); do echo "== $$script"; \
		PATH="$(CURDIR)/$(BIN):$$PATH" PYTHONPATH=tests $(BIN)/python $$script || failed=1; done; exit $$failed

extras: .venv/extras

# The reference pages and the OpenAPI file are made from the code; a test fails when they are behind.
docs: .venv/dev
	$(BIN)/python tests/reference.py

# Needs uv. It takes the latest release of each library, but pip refuses backports-strenum 1.3 on our Python.
lock:
	echo 'backports-strenum<1.3' | uv pip compile --constraint - --quiet --upgrade --universal --python-version $(PINNED) --all-extras --no-header --no-annotate \
		--output-file requirements.lock pyproject.toml tracker_bridge/pyproject.toml

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing linkedtv into .venv"
	$(INSTALL) --editable .
	@touch $@

.venv/dev: pyproject.toml tracker_bridge/pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing linkedtv and its test tools into .venv"
	$(INSTALL) --editable '.[dev]' --editable tracker_bridge
	@touch $@ .venv/runtime

.venv/extras: pyproject.toml tracker_bridge/pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable '.[dev,speech,ocr,cluster]' --editable 'tracker_bridge[kinect]'
	@touch $@ .venv/dev .venv/runtime
