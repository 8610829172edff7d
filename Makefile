# Each target first installs what it needs, at the versions in requirements.txt.
# docs/running.md has the same steps without make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
EXE := $(if $(filter Windows_NT,$(OS)),.exe)
UV := sh .ci/uv $(BIN)/python
INSTALL := $(UV) pip install --python $(BIN)/python$(EXE)
# Marks that say what is installed: enough to run the notebooks, or all the tools as well.
RUNNABLE := $(VENV)/.runnable
READY := $(VENV)/.ready
CELL_TIMEOUT ?= 1800

.PHONY: help reproduce lab site test quick lint benchmark notebooks lock

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

reproduce: $(RUNNABLE) ## run notebooks or claims into out/; for example ARGS=S12 or ARGS="03 -p runs 10"
	$(BIN)/xcs-core reproduce --out out $(ARGS)

# JupyterLab starts above notebooks/, so that it can follow their links to docs/.
lab: $(RUNNABLE) ## open the notebooks in JupyterLab
	$(BIN)/python -m jupyterlab --LabApp.default_url=/lab/tree/notebooks/00_overview.ipynb \
		--LabApp.app_settings_dir=.jupyter $(ARGS)

site: $(READY) ## build the committed notebooks, the docs and the engine for browsers into build/site
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir site \
		--doctree-dir build/doctrees . build/site

# The engine is compiled first, or else each worker would compile it. The notebooks share runs
# through a new cache, so that no earlier result can stand in for computing.
test: $(READY) ## run all tests, then check every notebook against its committed output
	$(BIN)/python -c "import xcs_core as xc; xc.run(xc.XCS(), xc.load_maze('woods1'), xc.Schedule(problems=2), runs=1)"
	$(BIN)/python -m pytest tests --numprocesses 2 --dist worksteal
	cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && XCS_CORE_CACHE="$$cache" \
		$(BIN)/python -m pytest --nbval --nbval-current-env --nbval-cell-timeout $(CELL_TIMEOUT) \
		--numprocesses 2 --dist loadscope notebooks

quick: $(READY) ## run the fast tests only
	$(BIN)/python -m pytest tests -m "not slow" $(ARGS)

lint: $(READY) ## check style, formatting, types, the layers of imports, and with npm the site's scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	cd site && npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

benchmark: $(READY) ## time the engine, beside xcsf
	$(INSTALL) --quiet --constraint requirements.txt --editable ".[benchmark]"
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: $(READY) ## refresh the committed outputs and the scorecard; for example ARGS="03 04"
	$(BIN)/python -m studies.refresh_notebooks $(ARGS)
	$(BIN)/python -m studies.scorecard
	$(BIN)/python -m studies.front_picture

lock: | $(BIN)/uv$(EXE) ## pin the dependencies again; ARGS=--upgrade takes the newest
	$(UV) pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --quiet --output-file requirements.txt $(ARGS)

$(RUNNABLE): pyproject.toml requirements.txt | $(BIN)/uv$(EXE)
	@echo "Installing what the notebooks need into $(VENV)."
	@$(INSTALL) --constraint requirements.txt --editable ".[gym]"
	@touch $@

# The tests start Python again and again, so here it pays to compile the bytecode at once.
$(READY): pyproject.toml requirements.txt | $(BIN)/uv$(EXE)
	@echo "Installing the project and its tools into $(VENV)."
	@$(INSTALL) --compile-bytecode --no-deps --requirement requirements.txt --editable .
	@touch $@ $(RUNNABLE)

$(BIN)/uv$(EXE): | $(BIN)/pip$(EXE)
	@echo "Fetching uv, a fast installer."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt uv

$(BIN)/pip$(EXE):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("PYTHON must be Python 3.11 or newer.")'
	@echo "Making a Python environment in $(VENV)."
	@$(PYTHON) -m venv $(VENV)
