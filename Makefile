# Every target builds the locked environment first. docs/running.md has the same steps without make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/pip$(if $(filter Windows_NT,$(OS)),.exe)
READY := $(VENV)/.ready
CELL_TIMEOUT ?= 1800

.PHONY: help reproduce lab site test quick lint benchmark notebooks lock

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

reproduce: $(READY) ## run notebooks or claims into out/; for example ARGS=S12 or ARGS="03 -p runs 10"
	$(BIN)/xcs-core reproduce $(ARGS) --out out

# JupyterLab starts above notebooks/, so that it can follow their links to docs/.
lab: $(READY) ## open the notebooks in JupyterLab
	$(BIN)/python -m jupyterlab --LabApp.default_url=/lab/tree/notebooks/00_overview.ipynb \
		--LabApp.app_settings_dir=.jupyter $(ARGS)

site: $(READY) ## build the committed notebooks, their sliders and the docs into build/site
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir site \
		--doctree-dir build/doctrees . build/site

# The notebooks share runs through a new cache, so that no earlier result can stand in for computing.
test: $(READY) ## run all tests, then check every notebook against its committed output
	$(BIN)/python -m pytest tests --numprocesses 2 --dist worksteal
	cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && XCS_CORE_CACHE="$$cache" \
		$(BIN)/python -m pytest --nbval --nbval-current-env --nbval-cell-timeout $(CELL_TIMEOUT) \
		--numprocesses 2 --dist loadscope notebooks

quick: $(READY) ## run the fast tests only
	$(BIN)/python -m pytest tests -m "not slow" $(ARGS)

lint: $(READY) ## check style, formatting, types and the layers of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: $(READY) ## time the engine, beside xcsf
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[benchmark]"
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: $(READY) ## refresh the committed outputs and the scorecard; for example ARGS="03 04"
	$(BIN)/python -m studies.refresh_notebooks $(ARGS)
	$(BIN)/python -m studies.scorecard

lock: $(READY) ## pin the dependencies again; ARGS=--upgrade takes the newest
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --quiet --output-file requirements.txt $(ARGS)

$(READY): pyproject.toml requirements.txt | $(PIP)
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.txt --editable .
	touch $@

$(PIP):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("PYTHON must be Python 3.11 or newer.")'
	$(PYTHON) -m venv $(VENV)
