# Each target does all of its own set-up.
BIN := .venv/bin
READY := .venv/.ready
ON_PATH := PATH="$(CURDIR)/$(BIN):$$PATH"
CARGO := $(ON_PATH) cargo
CRATE := --manifest-path lib/native/Cargo.toml
JOBS := 2
PYTEST := $(BIN)/python -m pytest -n $(JOBS) --dist loadfile
RUST := $(shell find lib/native -path lib/native/target -prune -o -type f -print)

.PHONY: study test test-full lab docs speed setup lint

study: setup
	$(BIN)/grambench study $(ARGS)

test: lint
	$(CARGO) test --locked --quiet $(CRATE)
	$(PYTEST) -m "not slow"

test-full: test
	$(PYTEST) -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python scripts/lint_java.py
	$(CARGO) fmt --check $(CRATE)
	$(CARGO) clippy --locked --quiet --all-targets $(CRATE) -- -D warnings

lab: setup
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)/python -m jupyterlab \
		--LabApp.default_url=/lab/tree/notebooks/start.ipynb

docs: setup
	$(BIN)/grambench report published
	$(BIN)/grambench report appendix
	$(BIN)/python scripts/fill_docs.py

speed: setup
	$(ON_PATH) $(BIN)/grambench study speed --name speed --repeats 3 $(ARGS)

setup: $(READY)

$(READY): environment.yml pyproject.toml lib/grambench/hadoop/runtime/pom.xml $(RUST)
	sh scripts/setup.sh
	touch $@
