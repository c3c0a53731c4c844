"""The check of the layers must see each kind of forbidden include."""

import pytest

from check_layers import faults


@pytest.mark.parametrize(
    ("path", "header", "allowed"),
    [
        ("src/csv/read.c", '"text/number.h"', True),
        ("src/parquet/write/page.c", '"parquet/thrift.h"', True),
        ("src/base/error.h", "<lath/error.h>", True),
        ("src/kernels/isa/avx2.h", "<immintrin.h>", True),
        ("cli/main.c", '"options.h"', True),
        ("src/base/error.c", '"column/type.h"', False),
        ("src/csv/read.c", '"parquet/thrift.h"', False),
        ("src/csv/read.c", '"../pipeline/run.h"', False),
        ("src/kernels/delta.c", "<arm_neon.h>", False),
        ("src/unlisted/file.c", '"base/error.h"', False),
        ("cli/main.c", "<base/error.h>", False),
        ("include/lath/lath.h", '"base/error.h"', False),
    ],
)
def test_include(tmp_path, path, header, allowed):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(f"#include {header}\n")
    assert list(faults(tmp_path)) == ([] if allowed else [f"{path}:1: may not include {header[1:-1]}"])
