"""Small inputs, and jobs that between them use every command, source, sink and interface."""

import datetime
import decimal
import gzip

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

CODECS = ["zstd", "snappy", "gzip", "brotli", "lz4"]

# Each line runs in a folder of its own, and writes below out/. `caller` is caller.c.
JOBS = {
    "csv to parquet": "lath convert in/sales.csv -o out/t.parquet --bloom city",
    "second pass": "lath convert in/late.csv -o out/t.parquet",
    "gzip to zstd": "lath convert in/late.csv.gz -o out/t.csv.zst",
    "zstd to gzip": "lath convert in/sales.csv.zst -o out/t.jsonl.gz",
    "spooled pipe": "lath convert -o out/t.parquet < in/long.csv",
    "piped parquet": "lath cat --format excel -o out/t.csv < in/zstd.parquet",
    "encoding": "lath cat in/utf16.csv --encoding utf-16le -o out/t.tsv",
    "rejects": "lath convert in/ragged.csv --rejects out/rejects.csv -o out/t.csv",
    "schema file": "lath convert in/sales.csv --schema in/schema.csv --type id=int32 --null x -o out/t.csv",
    "nested": "lath convert in/nested.parquet -o out/t.parquet",
    "wide": "lath convert in/wide.parquet -o out/t.parquet",
    "nested to text": "lath cat in/nested.parquet -o out/t.jsonl",
    "codecs": "lath convert in/codecs -o out/t.csv",
    **{
        f"writing {codec}": f"lath convert in/sales.csv -c id,city -o out/t.parquet --compression {codec}"
        for codec in ["snappy", "gzip", "brotli", "lz4", "brotli:11"]
    },
    "filter": "lath cat in/zstd.parquet --where \"city in ('Oslo') and id > 9 or note like '%7'\" -n 50",
    "several inputs": "lath convert in/sales.csv in/zstd.parquet in/late.csv.gz -o out/t.parquet",
    "hive": "lath agg in/hive --where 'year = 2020' --by year,city --count -o out/t.csv",
    "partitions": "lath convert in/sales.csv --partition-by city,paid --replace -o out/t",
    "late partitions": "lath convert in/late.csv --partition-by kind --replace -o out/t",
    "head": "lath head in/sales.csv --format table",
    "tail": "lath tail in/sales.csv.zst -n 70",
    "count": "lath count in/sales.csv in/zstd.parquet",
    "schema": "lath schema in/hive in/sales.csv --format table",
    "meta": "lath meta in/nested.parquet --format table",
    "stats": "lath stats in/sales.csv --format table",
    "stats as rows": "lath stats in/zstd.parquet -o out/t.csv",
    "agg": "lath agg in/sales.csv --by city,month(at) --count --sum price --std price --max note"
    " --median price --distinct id --sort count:desc -o out/t.parquet",
    "many groups": "lath agg in/late.csv --by id --max kind --min filler -n 5",
    "1brc": "lath agg in/sales.csv --by city --min price --mean price --max price --format 1brc",
    "check": "lath check in/nested.parquet",
    "table": "caller path table convert in/late.csv out/t.parquet",
    "nested table": "caller memory table convert in/nested.parquet out/t.parquet",
    "stream": "caller descriptor stream convert in/sales.csv out/t.csv",
    "nested stream": "caller reader stream convert in/nested.parquet out/t.jsonl",
    "stream of groups": "caller path stream agg in/hive out/t.csv by=city mean=price",
    "builder": "caller builder file convert - out/t.parquet",
    "tasks": "caller tasks file convert in/sales.csv out/t partition-by=paid replace",
    "tasks of groups": "caller tasks table agg in/sales.csv out/t.csv by=city median=price max=note",
}


def sales(rows=150):
    start = datetime.datetime(2020, 1, 1)
    return pa.table(
        {
            "id": range(rows),
            "city": [["Oslo", "Rome", "東京"][i % 3] for i in range(rows)],
            "price": [i * 1.25 for i in range(rows)],
            "paid": [i % 2 == 0 for i in range(rows)],
            "at": [start + datetime.timedelta(hours=13 * i) for i in range(rows)],
            "note": [f'a "note", {i}' if i % 4 else None for i in range(rows)],
        }
    )


def nested(rows=40):
    return pa.table(
        {
            "tags": [[f"t{j}" for j in range(i % 4)] if i % 5 else None for i in range(rows)],
            "point": [{"x": i, "y": [0.5 * i]} for i in range(rows)],
            "map": pa.array([[("k", i)] for i in range(rows)], pa.map_(pa.string(), pa.int32())),
            "kind": pa.array(["a", "b"] * (rows // 2)).dictionary_encode(),
            "cost": [decimal.Decimal(i) / 4 for i in range(rows)],
        }
    )


def late_text(rows, filler=100):
    """Longer than a sample; only the last row shows that `code` is text."""
    lines = "".join(f"{i},{i % 7},{'ab'[i % 2]},{'x' * filler}\n" for i in range(rows))
    return f"id,code,kind,filler\n{lines}{rows},A1,a,x\n".encode()


def make_inputs(folder):
    sink = pa.BufferOutputStream()
    pa.csv.write_csv(sales(), sink)
    text = sink.getvalue().to_pybytes()
    late = late_text(6000, filler=200)
    files = {
        "sales.csv": text,
        "sales.csv.zst": pa.compress(text, "zstd", asbytes=True),
        "utf16.csv": text.decode().encode("utf-16-le"),
        "ragged.csv": text + b"1,2,3,4,5,6,7,8\n" + text.partition(b"\n")[2],
        "schema.csv": b"name,type\nid,int64\ncity,string\nprice,float64\npaid,bool\nat,string\nnote,string\n",
        "late.csv": late,
        "late.csv.gz": gzip.compress(late, 1),
        "long.csv": late_text(9000, filler=1000),
        "hive/year=2020/a.csv": text,
        "hive/year=2021/a.csv": text,
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    pq.write_table(sales(), folder / "hive/year=2020/b.parquet")
    pq.write_table(
        sales(), folder / "zstd.parquet", compression="zstd", row_group_size=60, write_page_index=True
    )
    pq.write_table(nested(), folder / "nested.parquet")
    pq.write_table(pa.table({f"c{i}": range(i, i + 30) for i in range(100)}), folder / "wide.parquet")
    (folder / "codecs").mkdir()
    for codec in CODECS:
        pq.write_table(sales().select(["note"]), folder / f"codecs/{codec}.parquet", compression=codec)
