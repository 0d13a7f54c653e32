PYTHON ?= python3
BIN := .venv/bin
STUBS ?= .

.PHONY: install demo test test-cluster check peers protos constraints

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/xunlu demo

test: install
	$(BIN)/pytest

# The tests that start PostgreSQL, OpenSearch, nginx or Node. See docs/contributing.md.
test-cluster: install
	$(BIN)/pytest -m cluster

# Every static check. The last two lines fail if the committed stubs are stale.
check: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(MAKE) protos STUBS=$$fresh && \
	diff -r -x __init__.py -x __pycache__ $$fresh/xunlu/v1 xunlu/v1

# What benchmarks/ compares with, and what scripts/ trains with.
peers: install
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/pip install --quiet --no-deps readability-lxml

protos: install
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m grpc_tools.protoc -I protos protos/xunlu/v1/*.proto \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) \
		--mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet,only_sync:$(STUBS)

# Pins the newest versions that pyproject.toml allows.
constraints:
	fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(PYTHON) -m venv $$fresh && \
	$$fresh/bin/pip install --quiet --editable '.[dev]' && \
	$$fresh/bin/pip freeze --exclude-editable > constraints.txt
