"""A host program's locale and time zone change no result."""

import subprocess

import pytest

AWKWARD = """\
ID,TITLE,is,long,huge,at,zoned,month
1,İıiI,TRUE,0.1234567890123456789,1.5E300,2021-03-28 02:30:00,2021-03-28T02:30:00+02:00,1 APRIL 2021
2,東京,false,123456.78901234567,INFINITY,1969-12-31 23:59:59.5,2021-10-31T02:30:00Z,2 April 2021
3,NIL,True,2.2250738585072014e-308,-4.9e-324,2021-10-31 02:30:00,1970-01-01T00:00:00-11:00,3 april 2021
"""
LINES = [
    "convert in/a.csv out/t.parquet compression=GZIP column-encoding=id=PLAIN",
    "convert in/a.csv out/t.jsonl encoding=iso-8859-9 type=id=INT32",
    "cat in/a.csv out/t 'where=id IN (1, 2) AND title IS NOT NULL AND long BETWEEN 0.1 AND 1e6' format=table",
    "cat in/a.csv out/T.TSV \"where=at > '2021-03-28 02:29:59' and title LIKE '%I%'\"",
    "agg in/a.csv out/t.csv by=hour(zoned),date(at) mean=id std=id",
    "agg in/sales.csv out/t by=city min=price mean=price max=price format=1brc",
    "stats in/sales.csv out/t format=table",
    "stats in/a.csv out/t.csv",
    "schema in/a.csv out/t format=table",
    "convert in/sales.csv out/t partition-by=CITY",
]


@pytest.fixture(scope="session")
def turkish(tmp_path_factory):
    """It has a decimal comma, and its capital I is not that of i."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"], check=True)
    # With LOCPATH, newlocale() leaks a copy of it.
    return {
        "LOCPATH": str(folder),
        "LSAN_OPTIONS": "detect_leaks=0",
        "LC_ALL": "tr_TR",
        "TZ": "CHAST-12:45CHADT,M9.5.0,M4.1.0",
    }


def test_results_are_those_of_the_c_locale_in_utc(prepare, inputs, tmp_path, turkish):
    own = tmp_path / "inputs"
    own.mkdir()
    (own / "a.csv").write_text(AWKWARD)
    for name in ["sales.csv", "zstd.parquet"]:
        (own / name).symlink_to(inputs / name)
    for line in LINES:
        plain, foreign = (
            prepare(f"caller path file {line}", own, env=env) for env in [{"TZ": "UTC"}, turkish]
        )
        assert plain.is_whole(foreign.good), line
