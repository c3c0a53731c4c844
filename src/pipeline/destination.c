#include "pipeline/destination.h"

#include "base/ascii.h"
#include "base/path.h"
#include "csv/write.h"
#include "pipeline/partition/partition.h"
#include "text/jsonl.h"
#include "text/table.h"
#include <stdlib.h>

static const struct {
    const char *name, *extensions[2];
} formats[] = {
    [LATH_FORMAT_TABLE] = {"table", {NULL}},
    [LATH_FORMAT_CSV] = {"csv", {".csv"}},
    [LATH_FORMAT_TSV] = {"tsv", {".tsv", ".tab"}},
    [LATH_FORMAT_EXCEL] = {"excel", {NULL}},
    [LATH_FORMAT_JSONL] = {"jsonl", {".jsonl", ".ndjson"}},
    [LATH_FORMAT_PARQUET] = {"parquet", {".parquet", ".pq"}},
    [LATH_FORMAT_1BRC] = {"1brc", {NULL}},
};

lath_status lath_format_parse(const char *name, lath_format *out, lath_error *err) {
    for (lath_format format = LATH_FORMAT_TABLE; format < LATH_COUNT_OF(formats); format++) {
        if (!lath_ascii_same(name, formats[format].name)) continue;
        *out = format;
        return LATH_OK;
    }
    return lath_fail(err, LATH_USAGE, "expected table, csv, tsv, excel, jsonl, parquet or 1brc, found \"%s\"",
                     lath_excerpt_of(name).text);
}

/* Steps `*size` back over the extension if the first `*size` bytes of `path` end in it, ignoring case. */
static bool take_extension(const char *path, size_t *size, const char *extension) {
    if (!extension || strlen(extension) > *size) return false;
    const char *ending = path + *size - strlen(extension);
    if (!lath_ascii_take(&ending, extension)) return false;
    *size -= strlen(extension);
    return true;
}

static lath_codec take_compression(const char *path, size_t *size) {
    if (take_extension(path, size, ".gz")) return LATH_CODEC_GZIP;
    bool is_zstd = take_extension(path, size, ".zst") || take_extension(path, size, ".zstd");
    return is_zstd ? LATH_CODEC_ZSTD : LATH_CODEC_NONE;
}

static lath_codec codec_by_extension(const char *path) {
    return path ? take_compression(path, &(size_t){strlen(path)}) : LATH_CODEC_NONE;
}

static lath_format format_by_extension(const char *path) {
    if (!path) return LATH_FORMAT_UNSTATED;
    size_t size = strlen(path);
    take_compression(path, &size);
    for (lath_format format = LATH_FORMAT_TABLE; format < LATH_COUNT_OF(formats); format++)
        for (size_t i = 0; i < LATH_COUNT_OF(formats[format].extensions); i++)
            if (take_extension(path, &size, formats[format].extensions[i])) return format;
    return LATH_FORMAT_UNSTATED;
}

void lath_output_compress_by_name(lath_output *output, const char *path) {
    lath_codec codec = codec_by_extension(path);
    if (codec) lath_output_compress(output, codec);
}

static lath_parquet_write_options parquet_options(const lath_job *job) {
    lath_parquet_write_options options = job->parquet;
    options.column_encodings = LATH_ITEMS(job->column_encodings, const char *const);
    options.column_encoding_count = LATH_ITEM_COUNT(job->column_encodings, const char *);
    return options;
}

lath_status lath_destination_check(const lath_destination *destination, const lath_field *schema,
                                   lath_error *err) {
    lath_parquet_write_options options = parquet_options(destination->job);
    return lath_parquet_check_options(&options, schema, err);
}

static lath_status open_folder(lath_destination *destination, const lath_job *job, lath_error *err) {
    if (lath_path_is_standard(job->output))
        return lath_fail(err, LATH_USAGE, "--partition-by writes a folder\n  name it with -o");
    if (destination->format && destination->format != LATH_FORMAT_PARQUET)
        return lath_fail(err, LATH_USAGE, "--partition-by is for writing Parquet, but the output is %s",
                         formats[destination->format].name);
    destination->format = LATH_FORMAT_PARQUET;
    LATH_TRY(lath_folder_open(job, &destination->folder, err));
    return lath_destination_check(destination, NULL, err);
}

lath_status lath_destination_publish(const lath_destination *destination, lath_error *err) {
    if (destination->folder) return lath_folder_publish(destination->folder, err);
    return lath_output_publish(destination->output, err);
}

void lath_destination_close(lath_destination *destination) {
    lath_folder_close(destination->folder);
    lath_output_close(destination->output);
}

lath_status lath_destination_open(lath_destination *destination, const lath_job *job, lath_error *err) {
    lath_format format = job->format ? job->format : format_by_extension(job->output);
    *destination = (lath_destination){.job = job, .format = format, .format_is_default = !format};
    if (job->partition_by) return open_folder(destination, job, err);
    LATH_TRY(lath_output_open(job->output, &destination->output, err));
    bool is_file = lath_output_can_restart(destination->output);
    bool is_terminal = lath_output_terminal_width(destination->output) > 0;
    if (!format && is_file)
        return lath_fail(err, LATH_USAGE,
                         "%s: the name does not tell the format\n"
                         "  end it in .parquet, .csv, .tsv or .jsonl, or pass --format",
                         lath_excerpt_of(job->output).text);
    if (!format) destination->format = is_terminal ? LATH_FORMAT_TABLE : LATH_FORMAT_CSV;
    /* A table escapes its own cells, and adds colours. */
    if (is_terminal && destination->format != LATH_FORMAT_TABLE)
        lath_output_guard_terminal(destination->output);
    if (format == LATH_FORMAT_PARQUET && is_terminal)
        return lath_fail(err, LATH_USAGE, "Parquet cannot be written to a terminal\n  name a file with -o");
    if (format == LATH_FORMAT_PARQUET && codec_by_extension(job->output))
        return lath_fail(err, LATH_USAGE,
                         "%s: Parquet is compressed inside, and other tools cannot read it in gzip or zstd\n"
                         "  end the name in .parquet, and choose the codec with --compression",
                         lath_excerpt_of(job->output).text);
    if (format != LATH_FORMAT_PARQUET && job->parquet_option)
        return lath_fail(err, LATH_USAGE, "--%s is for writing Parquet, but the output is %s",
                         job->parquet_option, formats[destination->format].name);
    return lath_destination_check(destination, NULL, err);
}

lath_table_sink_options lath_destination_table_options(const lath_destination *destination) {
    size_t width = lath_output_terminal_width(destination->output);
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return (lath_table_sink_options){
        .width = destination->is_description && !destination->fits_description ? 0 : width,
        .plain = destination->is_description,
        .color = width && !(no_color && *no_color) && terminal && strcmp(terminal, "dumb") != 0,
        .provisional = destination->types_are_provisional,
    };
}

lath_status lath_destination_sink(const lath_destination *destination, const lath_field *schema,
                                  lath_crew *crew, lath_sink **out, lath_error *err) {
    if (destination->outlet) return lath_block_sink_open(schema, destination->outlet, crew, out, err);
    lath_output *output = destination->output;
    lath_csv_sink_options csv = {LATH_FLAVOR_CSV};
    switch (destination->format) {
    case LATH_FORMAT_TABLE: {
        lath_table_sink_options table = lath_destination_table_options(destination);
        return lath_table_sink_open(schema, &table, output, crew, out, err);
    }
    case LATH_FORMAT_PARQUET: {
        lath_parquet_write_options parquet = parquet_options(destination->job);
        if (destination->folder)
            return lath_partition_sink_open(schema, destination->job->partition_by,
                                            destination->job->is_draft, &parquet, destination->folder, crew,
                                            out, err);
        return lath_parquet_sink_open(schema, &parquet, output, crew, out, err);
    }
    case LATH_FORMAT_JSONL: return lath_jsonl_sink_open(schema, output, crew, out, err);
    case LATH_FORMAT_TSV: csv.flavor = LATH_FLAVOR_TSV; break;
    case LATH_FORMAT_EXCEL: csv.flavor = LATH_FLAVOR_EXCEL; break;
    default: break;
    }
    return lath_csv_sink_open(schema, &csv, output, crew, out, err);
}
