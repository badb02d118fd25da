PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint reports

demo: .venv/demo.installed
	$(BIN)/redproof demo --out reports/redproof

# The tests start thousands of Pythons, and need them to keep their bytecode.
test: .venv/dev.installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd sample_project && ../$(BIN)/mypy
	$(BIN)/lint-imports

# The schema of results.json, the committed demo report, and the README's picture of it. Needs chromium on PATH.
reports: .venv/dev.installed
	$(BIN)/python -c "from redproof.model.stored import results_schema; print(results_schema())" > docs/results.schema.json
	rm -rf reports/demo
	$(BIN)/redproof demo --out reports/demo
	$(BIN)/python reports/picture.py

.venv/%.installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
