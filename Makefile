# Each target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# The tests start many processes, and each would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint bench clean

demo: $(READY)
	$(BIN)/mailgm demo

# Some tests spend their time waiting for a server, so there are more workers than cores.
WORKERS := $(shell echo $$(( $$(getconf _NPROCESSORS_ONLN) + 1 )))

test: $(READY)
	$(BIN)/pytest -n $(WORKERS) --dist worksteal -m "not trial" $(ARGS)

# Adds the long trials, which play whole games, or kill, starve and cut off real servers.
test-all: $(READY)
	$(BIN)/pytest -n $(WORKERS) $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mailgm needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev,postgresql]'
	$(BIN)/python -m compileall -q mailgm
	touch $@

clean:
	rm -rf .venv demo dist
