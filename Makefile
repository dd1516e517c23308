# Each target sets up what it needs in a virtual environment, from nothing but Python and make.

VENV ?= .venv
PYTHON ?= $(shell for python in python3 python python3.15 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN = $(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUN = $(VENV)/$(BIN)/python -m
# These installs compile nothing. `make kernels` does, and again after each edit.
INSTALL = PLIANT_TARGETS= $(RUN) pip --disable-pip-version-check
COMPILE = $(RUN) pliant._compiler.aot
TARGETS ?= native
NPM = npm install --silent --no-audit --no-fund
SHELL_CHECKS = tools/shell_checks
WHEEL_TESTS = tests/engine tests/state tests/scene tests/cli tests/liquids tests/shipping/apart_same_bits.py

.PHONY: help demo kernels test test-manim test-apart test-ship test-platforms wheel same-bits
.PHONY: test-web test-pyodide lint docs pictures bench clean
.PRECIOUS: $(VENV)/has-%

help:
	@echo "make demo    throw a blob around (with no display, render demo.gif)"
	@echo "make test    run the tests, and the examples in the docstrings and the manual"
	@echo "make test-manim, make test-apart    test with manim; with classic pygame and arcade"
	@echo "make test-ship    freeze a game with PyInstaller, and check it"
	@echo "make test-web    lint the web page's shell, and test pages in Chromium"
	@echo "make test-pyodide    test in Pyodide, under Node"
	@echo "make test-platforms    test the wheel under Wine and ARM emulation"
	@echo "make kernels compile what has changed, for this machine or for TARGETS"
	@echo "make wheel   build a wheel with the kernels compiled for every platform, into dist"
	@echo "make lint    check style, types and layers"
	@echo "make docs    build the manual into build/manual; make pictures draws its pictures"
	@echo "make bench   time pliant and its peers, and write docs/performance.md (see ARGS=--help)"
	@echo "make clean   remove the virtual environment, the compiled kernels and demo.gif"

# With no library yet, Numba compiles only what the demo uses, which is quicker than `kernels`.
demo: $(VENV)/has-play $(VENV)/has-kernels
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ] || [ "$(OS)" = Windows_NT ] \
		&& $(RUN) pliant play blob; then :; else \
		echo "No window can be opened here, so the demo goes into a GIF."; \
		$(RUN) pliant render blob -o demo.gif; fi

kernels: $(VENV)/has-kernels
	@$(COMPILE) $(foreach target,$(TARGETS),'$(target)')

test: $(VENV)/has-test
	@$(COMPILE) native web
	$(RUN) pytest --numprocesses 2 --dist loadfile $(ARGS)
	$(RUN) pytest --doctest-modules src --ignore src/pliant/_kernels --ignore src/pliant/_compiler \
		--ignore src/pliant/examples --ignore src/pliant/_pyinstaller \
		--ignore src/pliant/draw/_adapters/manim.py

# manim builds against the system's Pango and Cairo headers, and holds Pillow back.
test-manim: $(VENV)/manim/made kernels
	$(VENV)/manim/$(BIN)/python -m pytest tests/adapters/apart_manim.py

# Classic pygame has pygame-ce's import name, and arcade pins an older pymunk than the benchmarks'.
test-apart: $(VENV)/apart/made kernels
	PYGAME=classic $(VENV)/apart/$(BIN)/python -m pytest \
		tests/adapters/test_pygame_adapter.py tests/adapters/apart_arcade.py

$(VENV)/manim/made: NEEDS = ".[manim,video]"
$(VENV)/apart/made: NEEDS = . "arcade>=3" pygame
$(VENV)/manim/made $(VENV)/apart/made: pyproject.toml | $(VENV)/made
	$(RUN) venv --without-pip $(@D)
	$(INSTALL) --python $(@D)/$(BIN)/python install --quiet --no-compile --editable $(NEEDS) pytest
	@touch $@

test-ship: $(VENV)/has-test $(VENV)/has-ship
	@$(COMPILE) native portable
	$(RUN) pytest --capture=no tests/shipping/apart_pyinstaller.py

test-web: $(VENV)/has-test-web $(SHELL_CHECKS)/node_modules
	$(SHELL_CHECKS)/node_modules/.bin/eslint --config $(SHELL_CHECKS)/eslint.config.js src/pliant/_export/web
	$(SHELL_CHECKS)/node_modules/.bin/tsc --project $(SHELL_CHECKS)
	@$(COMPILE) native web
	$(RUN) pytest tests/web/apart_browser.py $(ARGS)

$(SHELL_CHECKS)/node_modules: $(SHELL_CHECKS)/package.json
	cd $(SHELL_CHECKS) && $(NPM) --no-package-lock
	@touch $@

test-pyodide: $(VENV)/has-test $(VENV)/pyodide/made
	@$(COMPILE) native pyodide
	PYODIDE_DIR=$(VENV)/pyodide $(RUN) pytest tests/pyodide

$(VENV)/pyodide/made: | $(VENV)/made
	$(NPM) --prefix $(@D) pyodide@314.0.8
	$(INSTALL) install --quiet --no-compile --upgrade --no-deps --target $(@D)/packages \
		--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --ignore-requires-python \
		--only-binary :all: numpy
	@touch $@

test-platforms: wheel same-bits
	$(RUN) tools.platforms dist/pliant-*-any.whl $(WHEEL_TESTS) $(ARGS)

wheel: $(VENV)/has-wheel
	rm -f dist/pliant-*-any.whl
	PLIANT_TARGETS="*" $(RUN) build --wheel --no-isolation

# What the wheel is to reproduce on other platforms.
same-bits: $(VENV)/has-test-wheel kernels
	$(VENV)/$(BIN)/python tests/shipping/apart_same_bits.py

lint: $(VENV)/has-play $(VENV)/has-lint
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(VENV)/$(BIN)/lint-imports

docs: $(VENV)/has-docs $(VENV)/has-kernels
	@$(COMPILE) native web
	NO_MKDOCS_2_WARNING=1 $(RUN) mkdocs build
	@echo "Open build/manual/index.html"

pictures: $(VENV)/has-docs $(VENV)/has-play kernels
	$(RUN) tools.pictures
	$(RUN) tools.game_pictures

bench: $(VENV)/has-bench kernels
	$(RUN) benchmarks $(ARGS)

clean:
	rm -rf $(VENV) $(SHELL_CHECKS)/node_modules src/pliant/_compiler/aot/libraries demo.gif

# A stamp for each extra, so that an install that was cut short is made again.
$(VENV)/has-%: pyproject.toml | $(VENV)/made
	@echo "Installing pliant[$*] into $(VENV)"
	@$(INSTALL) install --quiet --editable ".[$*]"
	@touch $@

$(VENV)/made:
	@test -n "$(PYTHON)" || { echo "pliant needs Python 3.11 or later: make PYTHON=/path/to/python" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	@touch $@
