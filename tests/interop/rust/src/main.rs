//! The `parquet` crate as a peer. ../interop.py describes the two commands.

use std::fs::File;
use std::io::stdin;
use std::ops::Range;

use arrow_array::{Array, ArrayRef, Int64Array, RecordBatch, RecordBatchReader, Scalar, cast::AsArray};
use arrow_ord::cmp;
use arrow_select::concat::concat_batches;
use arrow_select::take::take;
use parquet::arrow::arrow_reader::statistics::StatisticsConverter;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder, RowSelection};
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::file::metadata::PageIndexPolicy;
use parquet::file::properties::WriterProperties;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Reader = ParquetRecordBatchReaderBuilder<File>;

fn open(path: &str) -> Result<Reader> {
    let options = ArrowReaderOptions::new().with_page_index_policy(PageIndexPolicy::Required);
    Ok(Reader::try_new_with_options(File::open(path)?, options)?)
}

fn read_all(reader: Reader) -> Result<RecordBatch> {
    let batches = reader.build()?;
    let schema = batches.schema();
    Ok(concat_batches(&schema, &batches.collect::<std::result::Result<Vec<_>, _>>()?)?)
}

fn copy(input: &str, output: &str, version: &str, codec: &str) -> Result<()> {
    let codec = match codec {
        "zstd" | "gzip" | "brotli" => format!("{codec}(1)"),
        _ => codec.to_string(),
    };
    let properties = WriterProperties::builder()
        .set_writer_version(format!("PARQUET_{version}_0").parse()?)
        .set_compression(codec.parse()?)
        .build();
    let rows = read_all(open(input)?)?;
    let mut writer = ArrowWriter::try_new(File::create(output)?, rows.schema(), Some(properties))?;
    writer.write(&rows)?;
    writer.close()?;
    Ok(())
}

struct Query<'a> {
    column: &'a str,
    test: &'a str,
    value: ArrayRef,
}

/// For each row group or page, whether its statistics allow a match. A missing bound allows any.
fn may_match(query: &Query, mins: ArrayRef, maxes: ArrayRef, nulls: &[u64]) -> Result<Vec<bool>> {
    if query.test == "null" {
        return Ok(nulls.iter().map(|&count| count > 0).collect());
    }
    let value = Scalar::new(&query.value);
    let (low, high) = match query.test {
        "less" => (cmp::lt(&mins, &value)?, cmp::lt(&mins, &value)?),
        "greater" => (cmp::gt(&maxes, &value)?, cmp::gt(&maxes, &value)?),
        _ => (cmp::lt_eq(&mins, &value)?, cmp::gt_eq(&maxes, &value)?),
    };
    Ok(low.iter().zip(&high).map(|(low, high)| low != Some(false) && high != Some(false)).collect())
}

fn plain_bytes(value: &ArrayRef) -> Vec<u8> {
    match value.data_type().primitive_width() {
        Some(width) => value.to_data().buffers()[0][..width].to_vec(),
        None => value.as_string::<i32>().value(0).into(),
    }
}

/// The size of each row group or page, and whether to read it.
fn prune(reader: &Reader, query: &Query, means: &str) -> Result<Vec<(u64, bool)>> {
    let groups = reader.metadata().row_groups();
    let all: Vec<usize> = (0..groups.len()).collect();
    let stats = StatisticsConverter::try_new(query.column, reader.schema(), reader.parquet_schema())?;
    let mut sizes = stats.row_group_row_counts(groups)?;
    let mut kept = Vec::new();
    if means == "statistics" {
        let (mins, maxes) = (stats.row_group_mins(groups)?, stats.row_group_maxes(groups)?);
        kept = may_match(query, mins, maxes, stats.row_group_null_counts(groups)?.values())?;
    } else if means == "index" {
        let index = reader.metadata().page_index().ok_or("no page index")?.as_ref();
        let (mins, maxes) = (stats.data_page_mins(index, &all)?, stats.data_page_maxes(index, &all)?);
        kept = may_match(query, mins, maxes, stats.data_page_null_counts(index, &all)?.values())?;
        sizes = stats.data_page_row_counts(index, groups, &all)?;
    } else {
        let leaf = stats.parquet_column_index().ok_or("no such column")?;
        for group in all {
            let filter = reader.get_row_group_column_bloom_filter(group, leaf)?.ok_or("no bloom filter")?;
            kept.push(filter.check(&plain_bytes(&query.value)[..]));
        }
    }
    Ok(sizes.ok_or("no row counts")?.values().iter().copied().zip(kept).collect())
}

fn kept_ranges(parts: Vec<(u64, bool)>) -> Vec<Range<usize>> {
    let mut end = 0;
    let ranges = parts.into_iter().map(|(size, is_kept)| {
        end += size as usize;
        is_kept.then_some(end - size as usize..end)
    });
    ranges.flatten().collect()
}

fn filter(path: &str) -> Result<()> {
    let whole = read_all(open(path)?)?;
    for line in stdin().lines() {
        let line = line?;
        let [means, column, test, row] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err("a query has four words".into());
        };
        let values = whole.column_by_name(column).ok_or("no such column")?;
        let query = Query { column, test, value: values.slice(row.parse()?, 1) };
        let reader = open(path)?;
        let ranges = kept_ranges(prune(&reader, &query, means)?);
        let selection = RowSelection::from_consecutive_ranges(ranges.iter().cloned(), whole.num_rows());
        let mask = ProjectionMask::columns(reader.parquet_schema(), [column]);
        let found = read_all(reader.with_projection(mask).with_row_selection(selection))?;
        let rows = Int64Array::from_iter_values(ranges.iter().cloned().flatten().map(|row| row as i64));
        assert!(found.column(0) == &take(values, &rows, None)?, "{line}: skipping changed the values");
        println!("{}", ranges.iter().map(|kept| format!("{}:{} ", kept.start, kept.end)).collect::<String>());
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["copy", input, output, version, codec] => copy(input, output, version, codec),
        ["filter", path] => filter(path),
        _ => Err("usage: copy INPUT OUTPUT VERSION CODEC, or filter INPUT".into()),
    }
}
