# A front for CMake. CONTRIBUTING.md describes the targets.

BUILD ?= build
PREFIX ?= /usr/local
VENV ?= .venv
DIST ?= dist
WHEEL_SOURCE ?= .
FUZZ_SECONDS ?= 60
CARGO_TARGET_DIR ?= $(BUILD)/rust
export VENV
MAKEFLAGS += --no-print-directory

SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# The tests and the fuzzers share one build. The exit status is one that no test expects of the command.
SANITIZED = CC=clang CFLAGS="-O1 -g1 $(SANITIZE) -fsanitize-coverage=inline-8bit-counters,pc-table" \
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
CTEST = ctest --output-on-failure --no-tests=error --timeout 300 --parallel $$(nproc)
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
# The benchmarks link against the Arrow C++ inside pyarrow.
WITH_BENCH = -DLATH_ARROW_DIR=$$($(VENV)/bin/python -c 'import pyarrow; print(pyarrow.__path__[0])')
WITH_PYTHON = -DLATH_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(VENV))/bin/python
PIP_INSTALL = $(VENV)/bin/pip install --quiet --disable-pip-version-check
C_FILES = $$(find bench cli examples fuzz include python src tests -name '*.[ch]' -o -name '*.cc')

.PHONY: all install wheel demo interop test test-large test-tour test-wheel test-clang test-sanitizers test-aarch64
.PHONY: test-faults test-threads coverage fuzz lint format bench clean

all:
	@$(CONFIGURE) -B $(BUILD)
	@cmake --build $(BUILD)

install: all
	@DESTDIR='$(DESTDIR)' cmake --install $(BUILD) --prefix '$(PREFIX)'

# auditwheel copies the codecs in, and runs the patchelf that lies beside it.
wheel:
	@scripts/setup build wheel
	@rm -rf $(DIST)/unrepaired
	$(VENV)/bin/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir $(DIST)/unrepaired $(WHEEL_SOURCE)
	PATH="$(abspath $(VENV))/bin:$$PATH" auditwheel repair --wheel-dir $(DIST) $(DIST)/unrepaired/*.whl

demo:
	@scripts/setup build
	@$(MAKE)
	$(BUILD)/lath convert examples/rides.csv -o $(BUILD)/rides.parquet
	$(BUILD)/lath schema $(BUILD)/rides.parquet
	$(BUILD)/lath agg $(BUILD)/rides.parquet --by station --count --mean minutes --sum fare

test:
	@scripts/setup build test
	@$(MAKE) CMAKE_FLAGS="-DLATH_TESTS=ON $(WITH_PYTHON) $(CMAKE_FLAGS)"
	cd $(BUILD) && $(CTEST)
	LATH_COMMAND=$(BUILD)/lath $(VENV)/bin/pytest --numprocesses=auto $(TESTS)

test-large:
	@scripts/setup build test
	@$(MAKE)
	LATH_COMMAND=$(BUILD)/lath $(VENV)/bin/pytest -m large

test-tour:
	@scripts/setup build test
	@$(PIP_INSTALL) --no-deps --requirement tests/tour/requirements.txt
	@$(MAKE)
	LATH_COMMAND=$(BUILD)/lath $(VENV)/bin/pytest tests/tour/tour.py

test-wheel:
	@scripts/setup build test
	$(VENV)/bin/pytest tests/python/installs.py

test-clang:
	@scripts/setup clang
	@CC=clang $(MAKE) test BUILD=build-clang

# Python cannot load an instrumented module.
test-sanitizers:
	@scripts/setup sanitizers
	@$(SANITIZED) $(MAKE) test BUILD=build-sanitizers CMAKE_FLAGS=-DCMAKE_BUILD_TYPE=None \
		TESTS="--ignore=tests/python --ignore=tests/faults $(TESTS)"

# Both use GCC, whose sanitizers are shared libraries that tests/faults/shim.c can lie in front of.
FAULT_BUILD = CC=gcc $(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DLATH_TESTS=ON
FAULT_PROGRAMS = lath_command fault_shim fault_caller test_callers

# The first run counts leaks and tries lasting failures, which would more than double the time of the second.
test-faults:
	@scripts/setup build test
	@$(MAKE) CMAKE_FLAGS="-DLATH_TESTS=ON $(CMAKE_FLAGS)"
	LATH_TEST_EVERY_FAULT=1 LATH_COMMAND=$(BUILD)/lath $(VENV)/bin/pytest --numprocesses=auto tests/faults
	@CFLAGS="-O1 -g1 $(SANITIZE)" $(FAULT_BUILD) -B build-faults
	@cmake --build build-faults --target $(FAULT_PROGRAMS)
	ASAN_OPTIONS=exitcode=99:detect_leaks=0 UBSAN_OPTIONS=exitcode=99 LATH_TEST_EVERY_FAULT=1 LATH_COMMAND=build-faults/lath \
		$(VENV)/bin/pytest --numprocesses=auto tests/faults -k 'not from_one_on'

test-threads:
	@scripts/setup build test
	@CFLAGS="-O2 -g1 -fsanitize=thread" $(FAULT_BUILD) -B build-threads
	@cmake --build build-threads --target $(FAULT_PROGRAMS)
	build-threads/tests/test_callers
	LATH_COMMAND=build-threads/lath $(VENV)/bin/pytest --numprocesses=auto tests/faults/races.py

# The tests left out count allocations or measure the library, which the counters would change.
coverage:
	@scripts/setup coverage
	@rm -rf build-coverage/counts
	@CC=clang CFLAGS="-O1 -fcoverage-mapping -fprofile-instr-generate=$(abspath build-coverage)/counts/%2m.profraw" \
		$(MAKE) test BUILD=build-coverage CMAKE_FLAGS=-DCMAKE_BUILD_TYPE=None \
		TESTS="--ignore=tests/faults --ignore=tests/limits --ignore=tests/api/test_installed.py"
	$(VENV)/bin/python scripts/report_coverage.py build-coverage

fuzz:
	@scripts/setup build test sanitizers
	@$(SANITIZED) $(CONFIGURE) -B build-sanitizers -DCMAKE_BUILD_TYPE=None -DLATH_TESTS=ON
	@cmake --build build-sanitizers --target lath_command fuzzers
	@$(SANITIZED) PYTHONPATH=bench:tests:tests/csv \
		$(VENV)/bin/python fuzz/campaign.py --build build-sanitizers --seconds $(FUZZ_SECONDS) $(FUZZ_TARGETS)

test-aarch64:
	@scripts/setup build aarch64
	@$(CONFIGURE) -B build-aarch64 -DLATH_TESTS=ON -DCMAKE_TOOLCHAIN_FILE=cmake/aarch64-tests.cmake
	@cmake --build build-aarch64
	cd build-aarch64 && $(CTEST)

interop:
	@scripts/setup build test interop
	@$(MAKE)
	tests/interop/build
	LATH_COMMAND=$(BUILD)/lath $(VENV)/bin/pytest tests/interop/interop.py

lint:
	@scripts/setup build test lint
	clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	$(VENV)/bin/python scripts/check_layers.py
	@CC=clang $(CONFIGURE) -B build-lint -DLATH_TESTS=ON $(WITH_BENCH) $(WITH_PYTHON)
	printf '%s\n' $(C_FILES) | grep -v '\.h$$' | xargs -n 1 -P $$(nproc) \
		clang-tidy -p build-lint --quiet --extra-arg=-fno-caret-diagnostics

format:
	@scripts/setup lint
	clang-format -i $(C_FILES)
	$(VENV)/bin/ruff check --select I --fix
	$(VENV)/bin/ruff format

bench:
	@command -v cargo >/dev/null || { echo "The arrow crates need a recent Rust. Install one with rustup." >&2; exit 1; }
	@scripts/setup build bench >&2
	@$(PIP_INSTALL) --upgrade --requirement bench/requirements.txt >&2
	@$(PIP_INSTALL) --no-deps --requirement tests/tour/requirements.txt >&2
	@cd bench/rust && cargo build --release --target-dir '$(abspath $(CARGO_TARGET_DIR))'
	@$(MAKE) CMAKE_FLAGS="$(WITH_BENCH) $(WITH_PYTHON) $(CMAKE_FLAGS)" >&2
	@$(VENV)/bin/python bench/run.py --build $(BUILD) --rust $(CARGO_TARGET_DIR) $(if $(QUICK),--quick) $(JOBS:%='%')

clean:
	rm -rf build build-* dist
