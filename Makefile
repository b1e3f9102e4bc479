# The first of these that is new enough builds .venv, unless PYTHON names one.
PYTHONS := $(if $(PYTHON),'$(PYTHON)',python3 python3.14 python3.13 python3.12 python3.11 python)
BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
WINDOWS := .venv/windows/python
# NumPy 2 needs Microsoft's own ucrtbase, which conda brings.
WINE := WINEPREFIX="$(CURDIR)/.venv/windows/wine" WINEDEBUG=-all LC_ALL=C.UTF-8 \
        WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml=;winemenubuilder.exe=' wine

# $(call run,COMMAND) says what it runs. Set-up talks on standard error.
run = { echo "+ $(1)"; $(1); } >&2
has = command -v $(1) >/dev/null
apt = $(call run,$(SUDO) apt-get update -qq) && \
      $(call run,$(SUDO) apt-get install -y -qq --no-install-recommends $(1))
compile = $(BIN)/python -m compileall -q pyport
new_enough = $(1) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
find_conda = conda=$$(command -v micromamba || command -v mamba || command -v conda)
can_apt = $(call has,apt-get) && $(if $(SUDO),$(call has,sudo),true)

.PHONY: parity test test-windows octave chromium firefox bench docs recording clean help

parity: .venv/.run ## (default) Compare the ports with the originals, live or recorded
	@$(BIN)/pyport parity

test: .venv/.test octave chromium firefox ## Run ruff, mypy and all tests, on live Octave
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

# Windows Python cannot start on Wine with its output in a file, so it gets a pipe.
test-windows: SHELL := bash
test-windows: .venv/.windows ## Run the tests of what differs on Windows, with Windows Python on Wine
	set -o pipefail; $(WINE) $(WINDOWS)/python.exe -m pytest -q --noconftest -p no:cacheprovider \
	  tests/windows tests/core/test_limits.py tests/core/test_isolation.py </dev/null 2>&1 | cat

octave: .venv/.run ## Install Octave if there is none
	@$(BIN)/python -m pyport.octave.install; found=$$?; \
	if [ $$found != 1 ]; then exit $$found; \
	elif $(can_apt); then $(call apt,octave libopenblas0); \
	elif $(call has,brew); then $(call run,brew install octave); \
	elif $(find_conda); then \
	  $(call run,$$conda create -y -q -p ./.venv/octave --override-channels -c conda-forge octave); \
	else echo "Install Octave from https://octave.org, then run make again." >&2; exit 2; fi

chromium:
	@if [ -n "$$CHROMIUM" ] || $(call has,chromium) || $(call has,google-chrome); then :; \
	elif $(can_apt) && grep -q '^ID=debian' /etc/os-release; then $(call apt,chromium); \
	else $(call run,$(BIN)/playwright install chromium); fi

firefox:
	@if [ -n "$$FIREFOX" ] || $(call has,firefox-esr) || $(call has,firefox) || \
	  [ -d /Applications/Firefox.app ] || [ -x .venv/firefox/bin/firefox ]; then :; \
	elif $(can_apt) && grep -q '^ID=debian' /etc/os-release; then $(call apt,firefox-esr); \
	elif $(call has,brew); then $(call run,brew install --cask firefox); \
	elif $(find_conda); then \
	  $(call run,$$conda create -y -q -p ./.venv/firefox --override-channels -c conda-forge firefox); \
	else echo "Install Firefox, or set FIREFOX, then run make again." >&2; exit 2; fi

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
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

# A sound .venv is kept, without the distribution's former name. A failure leaves no .venv behind.
.venv/.python:
	@if $(call new_enough,$(BIN)/python) && [ -e $(BIN)/pip ]; then \
	  $(BIN)/python -m pip uninstall -qqy pyport && touch $@; exit; fi; \
	for python in $(PYTHONS); do \
	  $(call new_enough,"$$python") || continue; \
	  $(call run,"$$python" -m venv --clear .venv) && touch $@ && exit; \
	  rm -rf .venv; \
	done; \
	echo "pyport needs Python 3.11 or newer, with its venv module (Debian: python3-venv)." \
	  "Install it from https://python.org, or name yours: make PYTHON=/path/to/python" >&2; exit 2

.venv/.run: pyproject.toml .venv/.python
	@$(call run,$(BIN)/python -m pip install -q -e .) && $(compile) && touch $@

.venv/.test .venv/.bench: .venv/.%: pyproject.toml .venv/.python
	@$(call run,$(BIN)/python -m pip install -q -e '.[$*]') && $(compile) && touch $@ .venv/.run

# Python 3.12 crashes Wine 8. pip reads markers for this machine, so it would miss colorama.
.venv/.windows: pyproject.toml .venv/.python
	@$(call has,wine) && $(find_conda) || \
	  { echo "Install Wine, and micromamba or conda, then run make again." >&2; exit 2; }; \
	rm -rf .venv/windows && \
	$(call run,$$conda create -y -q -p ./$(WINDOWS) --platform win-64 --override-channels \
	  -c conda-forge python=3.11)
	@$(call run,$(BIN)/python -m pip install -q --platform win_amd64 --python-version 3.11 \
	  --only-binary=:all: --target $(WINDOWS)/Lib/site-packages . pytest colorama)
	cd $(WINDOWS) && rm -rf Lib/site-packages/pyport lib/python3.11 && \
	  { rmdir lib 2>/dev/null || :; }  # Wine would take it for Lib
	echo '../../../../..' > $(WINDOWS)/Lib/site-packages/checkout.pth
	$(WINE) winecfg -v win10 && touch $@
