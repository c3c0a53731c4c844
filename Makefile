# A front for CMake. CONTRIBUTING.md describes the targets.

BUILD ?= build
VENV ?= .venv
export VENV

.PHONY: all test clean

all:
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build $(BUILD)

test:
	@scripts/setup build test
	@$(MAKE) --no-print-directory CMAKE_FLAGS="-DLATH_TESTS=ON $(CMAKE_FLAGS)"
	cd $(BUILD) && ctest --output-on-failure --parallel $$(nproc)
	LATH_COMMAND=$(BUILD)/lath $(VENV)/bin/pytest --numprocesses=auto

clean:
	rm -rf build build-*
