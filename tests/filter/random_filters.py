"""Seeded tables of awkward values, and filters over them that lath and DuckDB spell alike."""

import math
from datetime import date, datetime, time
from decimal import Decimal

import pyarrow as pa

NUMBER, FLOAT, INSTANT, TIME, TEXT, BOOL = "number", "float", "instant", "time", "text", "bool"

WORDS = ["a", "ab", "abc", "abd", "b", "B", "é", "aéb", "日本語", "a%b", "a_b", "it's", "zz", "a b"]
WORDS += [f"a long shared prefix {end}" for end in ("", "1", "2", "é")] + ["x" * 70 + "needle" + "y" * 70]
SPECIAL_FLOATS = [math.nan, math.inf, -math.inf, 0.0, -0.0]
MOMENTS = [datetime(1969, 12, 31, 23, 59, 59, 999000), datetime(1970, 1, 1), datetime(2024, 2, 29)]
MOMENTS += [datetime(2024, 2, 29, 0, 0, 0, 1000), datetime(2024, 2, 29, 12, 30), datetime(2100, 1, 1)]


def decimals(text):
    return [Decimal(each) for each in text.split()]


# name: (Arrow type, family, values)
COLUMNS = {
    "i8": (pa.int8(), NUMBER, [-128, -1, 0, 1, 2, 127]),
    "i32": (pa.int32(), NUMBER, [-(2**31), *range(-40, 40), 2**31 - 1]),
    "i64": (pa.int64(), NUMBER, [-(2**63), -(2**53) - 1, -1, 0, 1, 2, 2**53, 2**53 + 1, 2**63 - 1]),
    "u16": (pa.uint16(), NUMBER, [0, 1, 2, 2**15, 2**16 - 1]),
    "u32": (pa.uint32(), NUMBER, [0, 1, 2**31 - 1, 2**31, 2**32 - 1]),
    "u64": (pa.uint64(), NUMBER, [0, 1, 2**63 - 1, 2**63, 2**64 - 1]),
    "money": (pa.decimal128(9, 2), NUMBER, decimals("-2.50 -1.00 -0.01 0.00 0.10 1.00 2.50 9999999.99")),
    "huge": (pa.decimal128(30, 4), NUMBER, decimals("-1e24 -1 0 0.1 0.0001 2.5 9223372036854775807 1e24")),
    "f32": (pa.float32(), FLOAT, [*SPECIAL_FLOATS, -2.5, 0.1, 1.0, 2.0, 16777216.0]),
    "f64": (pa.float64(), FLOAT, [*SPECIAL_FLOATS, -2.5, 0.1, 0.30000000000000004, 1.0, 1e300, 5e-324]),
    "rate": (pa.float64(), FLOAT, [number / 10 for number in range(-30, 30)]),
    "day": (
        pa.date32(),
        INSTANT,
        [date(1969, 12, 31), date(1970, 1, 1), date(2024, 2, 29), date(2100, 1, 1)],
    ),
    "ms": (pa.timestamp("ms"), INSTANT, MOMENTS),
    "us": (pa.timestamp("us"), INSTANT, [*MOMENTS, datetime(2024, 2, 29, 0, 0, 0, 1)]),
    "clock": (pa.time64("us"), TIME, [time(0), time(0, 0, 0, 1), time(12, 30), time(23, 59, 59, 999999)]),
    "word": (pa.string(), TEXT, ["", *WORDS]),
    "other word": (pa.string(), TEXT, WORDS),
    "flag": (pa.bool_(), BOOL, [False, True]),
}
PATTERNS = ["%", "a%", "%b", "%b%", "a_", "_", "a_b", "__%", "%a%b%", "%_b", "ab", "", "%needle%y", "日_語"]
PATTERNS += ["a long shared prefix _", "%é", "%%", "a%b%", "%x_eedle%", "_%_"]


def random_column(rng, values, rows):
    """Runs of a few values each, so that pages and row groups differ in what they hold."""
    out = []
    while len(out) < rows:
        start = rng.randrange(len(values))
        few = values[start : start + rng.choice([1, 2, 4, 100])] + [None] * rng.choice([0, 0, 1])
        out += rng.choices([None] if rng.random() < 0.1 else few, k=rng.choice([3, 40, 150]))
    return out[:rows]


def random_table(rng, rows):
    columns = {name: pa.array(random_column(rng, v, rows), kind) for name, (kind, _, v) in COLUMNS.items()}
    return pa.table({"id": pa.array(range(rows), pa.int64()), **columns})


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


def literal(rng, name):
    _, family, values = COLUMNS[name]
    value = rng.choice(values)
    if rng.random() < 0.03:
        return "null"
    if family == NUMBER:
        return f"{value + Decimal(rng.choice(['0', '0', '0', '1', '-1', '0.5', '-0.005'])):f}"
    if family == FLOAT:
        return repr(value) if math.isfinite(value) else f"'{value}'"
    if family == INSTANT:
        # Without its keyword, DuckDB would cut a literal to the column's unit.
        moment = rng.choice(COLUMNS["us"][2])
        return rng.choice([f"timestamp '{moment}'", f"DATE '{moment.date()}'", f"'{moment.date()}'"])
    if family == TIME:
        return f"{rng.choice(['', 'time '])}'{value}'"
    return quoted(value) if family == TEXT else str(value)


def partners(name):
    """DuckDB rounds an integer to compare it with a float, so only small ones are paired with floats."""
    family = COLUMNS[name][1]
    small, floats = ["i8", "u16", "money"], ["f32", "f64", "rate"]
    extra = floats if name in small else small if name in floats else []
    return [other for other in COLUMNS if COLUMNS[other][1] == family] + extra


def random_test(rng):
    name = rng.choice(list(COLUMNS))
    family, column, negation = COLUMNS[name][1], f'"{name}"', rng.choice(["", "not "])
    operator = rng.choice(["=", "=", "!=", "<>", "<", "<=", ">", ">="])
    kind = rng.random()
    if family == TEXT and kind < 0.4:
        pattern = rng.choice([*map(quoted, PATTERNS), "'a!%%' escape '!'", "'%!_%' escape '!'"])
        return f"{column} {negation}like {pattern}"
    if family == BOOL and kind < 0.4:
        return column
    listed = ", ".join(literal(rng, name) for _ in range(rng.choice([1, 2, 3, 30])))
    return rng.choice(
        [
            f"{column} {operator} {literal(rng, name)}",
            f"{literal(rng, name)} {operator} {column}",
            f'{column} {operator} "{rng.choice(partners(name))}"',
            f"{column} is {negation}null",
            f"{column} {negation}in ({listed})",
            f"{column} {negation}between {literal(rng, name)} and {literal(rng, name)}",
        ]
    )


def random_filter(rng, depth=2):
    if not depth or rng.random() < 0.5:
        return random_test(rng)
    parts = [random_filter(rng, depth - 1) for _ in range(rng.choice([2, 3]))]
    joined = parts[0] + "".join(f" {rng.choice(['and', 'AND', 'or'])} {part}" for part in parts[1:])
    return rng.choice([joined, f"({joined})", f"not ({joined})", f"not {joined}"])


def passing_ids(lath, path, where, *options, **keywords):
    return [
        int(id_)
        for id_ in lath("cat", path, "-c", "id", "--where", where, *options, **keywords).out.split()[1:]
    ]
