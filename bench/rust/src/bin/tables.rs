//! The `arrow` and `parquet` crates as a peer, on a pool of RAYON_NUM_THREADS threads. Prints its seconds.
//!
//! usage: tables INPUT OUTPUT [loaded] [keep] [no-dictionary] [quoted-newlines] [null:WORD] [NAME=TYPE ...]
//!
//! `loaded` reads the input before the clock starts. An OUTPUT that ends in .arrow stands for memory, and
//! is written only with `keep`, after the clock stops. The columns are those of a CSV input.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::arrow::arrow_writer::compute_leaves;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;
use rayon::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const BATCH_ROWS: usize = 1 << 16;
const CSV_BATCH_CELLS: usize = 1 << 17;
const CSV_PIECE_BYTES: usize = 16 << 20;
const GROUP_ROWS: usize = 1 << 20;

/// Cuts after a line break that is outside quotes.
fn csv_pieces(mut text: &[u8], quoted_newlines: bool) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (head, tail) = text.split_at(CSV_PIECE_BYTES.min(text.len()));
        let mut quoted = quoted_newlines && head.iter().fold(false, |odd, &byte| odd ^ (byte == b'"'));
        let end = tail.iter().position(|&byte| {
            quoted ^= quoted_newlines && byte == b'"';
            byte == b'\n' && !quoted
        });
        let (piece, rest) = text.split_at(end.map_or(text.len(), |at| head.len() + at + 1));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn read_csv(
    text: &[u8],
    schema: Arc<Schema>,
    quoted_newlines: bool,
    null: Option<&str>,
) -> Result<Vec<RecordBatch>> {
    let pieces = csv_pieces(text, quoted_newlines).into_par_iter().enumerate().map(|(index, piece)| {
        let mut reader = arrow_csv::ReaderBuilder::new(schema.clone())
            .with_header(index == 0)
            .with_batch_size(CSV_BATCH_CELLS / schema.fields().len());
        if let Some(word) = null {
            reader = reader.with_null_regex(format!("^{word}$").parse()?);
        }
        reader.build_buffered(piece)?.map(|batch| Ok(batch?)).collect::<Result<Vec<_>>>()
    });
    Ok(pieces.collect::<Result<Vec<_>>>()?.concat())
}

/// Each column of each row group is a task.
fn read_parquet(file: Bytes) -> Result<Vec<RecordBatch>> {
    let footer = ArrowReaderMetadata::load(&file, Default::default())?;
    let read_chunk = |group: usize, column: usize| -> Result<Vec<RecordBatch>> {
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), footer.clone())
            .with_row_groups(vec![group])
            .with_projection(ProjectionMask::roots(footer.parquet_schema(), [column]))
            .with_batch_size(BATCH_ROWS);
        reader.build()?.map(|batch| Ok(batch?)).collect()
    };
    let groups = (0..footer.metadata().num_row_groups()).into_par_iter().map(|group| {
        let columns = (0..footer.schema().fields().len()).into_par_iter();
        let chunks = columns.map(|column| read_chunk(group, column)).collect::<Result<Vec<_>>>()?;
        let join = |index: usize| {
            let arrays = chunks.iter().map(|chunk| chunk[index].column(0).clone()).collect();
            Ok(RecordBatch::try_new(footer.schema().clone(), arrays)?)
        };
        (0..chunks[0].len()).map(join).collect::<Result<Vec<_>>>()
    });
    Ok(groups.collect::<Result<Vec<_>>>()?.concat())
}

fn write_csv(batches: &[RecordBatch], mut file: File) -> Result<()> {
    let rows = CSV_BATCH_CELLS / batches[0].num_columns();
    let mut slices = Vec::new();
    for batch in batches {
        let count = batch.num_rows();
        slices.extend((0..count).step_by(rows).map(|at| batch.slice(at, rows.min(count - at))));
    }
    let numbered: Vec<_> = slices.iter().enumerate().collect();
    for round in numbered.chunks(8 * rayon::current_num_threads()) {
        let texts = round.par_iter().map(|&(index, slice)| {
            let mut writer = arrow_csv::WriterBuilder::new().with_header(index == 0).build(Vec::new());
            writer.write(slice)?;
            Ok(writer.into_inner())
        });
        for text in texts.collect::<Result<Vec<_>>>()? {
            file.write_all(&text)?;
        }
    }
    Ok(())
}

/// Each column of a row group is a task. The columns are flat.
fn write_parquet(batches: &[RecordBatch], file: File, dictionary: bool) -> Result<()> {
    let schema = batches[0].schema();
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
        .set_dictionary_enabled(dictionary);
    let writer = ArrowWriter::try_new(file, schema.clone(), Some(properties.build()))?;
    let (mut writer, factory) = writer.into_serialized_writer()?;
    for (index, group) in batches.chunks(GROUP_ROWS.div_ceil(batches[0].num_rows())).enumerate() {
        let chunks =
            factory.create_column_writers(index)?.into_par_iter().enumerate().map(|(i, mut column)| {
                for batch in group {
                    column.write(&compute_leaves(schema.field(i), batch.column(i))?[0])?;
                }
                Ok(column.close()?)
            });
        let mut row_group = writer.next_row_group()?;
        for chunk in chunks.collect::<Result<Vec<_>>>()? {
            chunk.append_to_row_group(&mut row_group)?;
        }
        row_group.close()?;
    }
    writer.close()?;
    Ok(())
}

fn write_arrow(batches: &[RecordBatch], file: File) -> Result<()> {
    let mut writer = arrow_ipc::writer::FileWriter::try_new_buffered(file, &batches[0].schema())?;
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    Ok(writer.finish()?)
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [input, output, options @ ..] = &words[..] else {
        return Err("usage: tables INPUT OUTPUT [OPTION ...] [NAME=TYPE ...]".into());
    };
    let has = |option: &str| options.iter().any(|word| word == option);
    let null = options.iter().find_map(|word| word.strip_prefix("null:"));
    let columns = options.iter().filter_map(|word| word.split_once('='));
    let fields = columns.map(|(name, kind)| Ok(Field::new(name, kind.parse()?, true)));
    let schema = Arc::new(Schema::new(fields.collect::<Result<Vec<_>>>()?));

    let mut start = Instant::now();
    // SAFETY: nothing changes an input while it is timed.
    let file = Bytes::from_owner(unsafe { memmap2::Mmap::map(&File::open(input)?)? });
    let batches = if input.ends_with(".csv") {
        read_csv(&file, schema, has("quoted-newlines"), null)?
    } else {
        read_parquet(file)?
    };
    if has("loaded") {
        start = Instant::now();
    }
    if output.ends_with(".csv") {
        write_csv(&batches, File::create(output)?)?;
    } else if output.ends_with(".parquet") {
        write_parquet(&batches, File::create(output)?, !has("no-dictionary"))?;
    }
    println!("{}", start.elapsed().as_secs_f64());
    if output.ends_with(".arrow") && has("keep") {
        write_arrow(&batches, File::create(output)?)?;
    }
    Ok(())
}
