PYTHON ?= python3
BIN := .venv/bin
STUBS ?= .
OPENSEARCH_HOME ?= .venv/opensearch/libexec/opensearch

.PHONY: install demo test test-cluster check peers bench protos freeze-protos constraints

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Xunlu needs Python 3.11 or later. Name one: make PYTHON=python3.12 ..."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q xunlu frontend *_svc  # pip does so for all but editable installs
	touch $@

demo: install
	$(BIN)/xunlu demo

test: install
	$(BIN)/pytest

# The tests that start PostgreSQL, OpenSearch, nginx or Node. See docs/contributing.md.
test-cluster: install examples/node/node_modules $(OPENSEARCH_HOME)/bin/opensearch
	OPENSEARCH_HOME="$(OPENSEARCH_HOME)" $(BIN)/pytest -m cluster

# It is all Java, so the one build that conda-forge has serves on any processor.
.venv/opensearch/libexec/opensearch/bin/opensearch: | install
	@command -v micromamba >/dev/null || \
		{ echo "Install micromamba, or set OPENSEARCH_HOME to an unpacked OpenSearch 2."; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/opensearch" --override-channels \
		--channel conda-forge --platform linux-64 --no-deps opensearch=2.19.1

examples/node/node_modules: examples/node/package-lock.json
	cd examples/node && npm ci --ignore-scripts --no-audit --no-fund

# Every static check. The last lines fail if the committed stubs or API reference are stale.
check: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	$(BIN)/buf breaking protos --against protos/released.binpb
	fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(MAKE) protos STUBS=$$fresh && \
	diff -r -x __init__.py -x __pycache__ $$fresh/xunlu/v1 xunlu/v1 && \
	diff $$fresh/docs/reference/calls.md docs/reference/calls.md

# What benchmarks/ compares with, and what scripts/ trains with.
peers: install
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/pip install --quiet --no-deps readability-lxml

# Xunlu beside its peers: `make bench DATA=FOLDER`. See docs/performance.md.
bench: peers $(OPENSEARCH_HOME)/bin/opensearch
	OPENSEARCH_HOME="$(OPENSEARCH_HOME)" $(BIN)/python -m benchmarks.versus \
		"$(or $(DATA),$(error Set DATA to the folder of measuring data. See docs/quality.md))" \
		--chart docs/images/chart.png $(OPTIONS)

protos: install
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m grpc_tools.protoc -I protos protos/xunlu/v1/*.proto \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) \
		--mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet,only_sync:$(STUBS)
	mkdir -p $(STUBS)/docs/reference
	$(BIN)/buf build protos --exclude-imports --as-file-descriptor-set --output - | \
		$(BIN)/python -m scripts.build_reference > $(STUBS)/docs/reference/calls.md

# At a release: `make check` refuses any later change that breaks these protos.
freeze-protos: install
	$(BIN)/buf build protos --exclude-source-info --output protos/released.binpb

# Pins the newest versions that pyproject.toml allows.
constraints:
	fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(PYTHON) -m venv $$fresh && \
	$$fresh/bin/pip install --quiet --editable '.[dev]' && \
	$$fresh/bin/pip freeze --exclude-editable > constraints.txt
