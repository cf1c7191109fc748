PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.main
	$(BIN)/shadeloom demo demo.png --force

test: .venv/.test
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These two peers ask for pygame, which would overwrite pygame-ce.
bench: .venv/.bench
	$(BIN)/pip install --quiet --no-deps PygameShader pygame_shaders
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.main: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	@touch $@

.venv/.%: .venv/.main
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
