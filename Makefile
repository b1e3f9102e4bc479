PYTHON ?= python3
BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# $(call run,COMMAND) says what it runs. Set-up talks on standard error.
run = { echo "+ $(1)"; $(1); } >&2
has = command -v $(1) >/dev/null
apt = $(call run,$(SUDO) apt-get update -qq) && \
      $(call run,$(SUDO) apt-get install -y -qq --no-install-recommends $(1))
compile = $(BIN)/python -m compileall -q pyport
can_apt = $(call has,apt-get) && $(if $(SUDO),$(call has,sudo),true)

.PHONY: parity test octave chromium bench docs recording clean help

parity: .venv/.run ## (default) Compare the ports with the originals, live or recorded
	@$(BIN)/pyport parity

test: .venv/.test octave chromium ## Run ruff, mypy and all tests, on live Octave
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

octave: .venv/.run ## Install Octave if there is none
	@$(BIN)/python -m pyport.octave.install; found=$$?; \
	if [ $$found != 1 ]; then exit $$found; \
	elif $(can_apt); then $(call apt,octave libopenblas0); \
	elif $(call has,brew); then $(call run,brew install octave); \
	elif conda=$$(command -v micromamba || command -v mamba || command -v conda); then \
	  $(call run,$$conda create -y -q -p ./.venv/octave --override-channels -c conda-forge octave); \
	else echo "Install Octave from https://octave.org, then run make again." >&2; exit 2; fi

chromium:
	@if [ -n "$$CHROMIUM" ] || $(call has,chromium) || $(call has,google-chrome); then :; \
	elif $(can_apt) && grep -q '^ID=debian' /etc/os-release; then $(call apt,chromium); \
	else $(call run,$(BIN)/playwright install chromium); fi

bench: .venv/.bench octave ## Time pyport beside the alternatives (several minutes)
	$(BIN)/python tests/benchmarks/run.py $(ONLY)

docs: .venv/.run ## Write docs/side-by-side.md from the sources
	$(BIN)/python -m pyport.view.markdown docs/side-by-side.md

recording: .venv/.run octave ## Record the course's cases, for machines without Octave
	$(BIN)/python -m pyport.course.shipped

clean: ## Remove .venv and the caches
	rm -rf .venv .hypothesis .mypy_cache .pytest_cache .ruff_cache dist
	find pyport tests -name __pycache__ -prune -exec rm -rf {} +

help: ## List these targets
	@awk -F':.*## ' '/^[a-z]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

$(BIN)/pip:
	@$(call run,$(PYTHON) -m venv .venv)

.venv/.run: pyproject.toml | $(BIN)/pip
	@$(call run,$(BIN)/python -m pip install -q -e .) && $(compile) && touch $@

.venv/.test .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/pip
	@$(call run,$(BIN)/python -m pip install -q -e '.[$*]') && $(compile) && touch $@ .venv/.run
