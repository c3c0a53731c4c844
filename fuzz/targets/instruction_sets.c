/* Every instruction set of this processor gives the same result: in the kernels that parse bytes, and in
 * whole jobs, whose files are the same byte for byte. */
#include "csv_options.h"
#include "kernels/hybrid.h"
#include "kernels/utf8.h"
#include "support/digest.h"
#include <lath/kernels.h>

enum { MAX_BATCH = 256, MAX_BATCHES = 16 };

static outcome result_of(uint64_t digest, const char *fault) {
    outcome result = {.status = fault ? LATH_CORRUPT : LATH_OK, .values = digest};
    if (fault) lath_error_set(&result.error, "%s", fault);
    return result;
}

static outcome decode_delta(lath_cursor c) {
    size_t width = draw_byte(&c) % 2 ? 8 : 4, batch = 1 + (size_t)draw_byte(&c);
    uint16_t skipped = draw_short(&c); /* a bit for each batch */
    lath_bytes bytes = draw_rest(&c);
    lath_delta_reader reader;
    lath_error err;
    uint64_t digest = 0, values[MAX_BATCH];
    lath_status status = lath_delta_reader_start(&reader, width, bytes.data, bytes.size, &err);
    for (size_t i = 0; !status && i < MAX_BATCHES; i++) {
        size_t count = LATH_MIN(batch, lath_delta_values_left(&reader));
        if (skipped >> i & 1) status = lath_delta_skip(&reader, count, &err);
        else if (!(status = lath_delta_read(&reader, values, count, &err)))
            digest = digest_bytes(digest, values, count * width);
    }
    return result_of(digest, status ? err.message : NULL);
}

static outcome decode_hybrid(lath_cursor c) {
    unsigned width = draw_byte(&c) % 33;
    size_t batch = 1 + (size_t)draw_byte(&c), entries = (size_t)draw_short(&c)
                                                        << (width > 16 ? width - 16 : 0);
    lath_buffer padded = {0};
    append(&padded, draw_rest(&c));
    lath_hybrid_decoder decoder = lath_hybrid_start(padded.data, padded.size, width);
    uint32_t values[MAX_BATCH + LATH_PADDING];
    uint64_t digest = 0;
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < MAX_BATCHES; i++) {
        bool as_bytes = width <= 8 && i % 2;
        fault = as_bytes ? lath_hybrid()->read_bytes(&decoder, batch, (uint8_t *)values)
                         : lath_hybrid()->read_indices(&decoder, batch, entries, values);
        if (!fault) digest = digest_bytes(digest, values, as_bytes ? batch : batch * sizeof *values);
    }
    lath_buffer_free(&padded);
    return result_of(digest, fault);
}

static outcome validate_utf8(lath_cursor c) {
    lath_bytes text = draw_rest(&c);
    REQUIRE(lath_utf8()->is_valid(text.data, text.size) == is_utf8(text), "UTF-8 is misjudged");
    return result_of(0, NULL);
}

static outcome parse_numbers(lath_cursor c) {
    uint8_t scale = draw_byte(&c) % 20;
    lath_buffer joined = {0};
    int32_t offsets[MAX_BATCH + 1] = {0};
    size_t count = 0;
    do {
        append(&joined, draw_until(&c, '\n'));
        offsets[++count] = (int32_t)joined.size;
    } while (c.at < c.end && count < MAX_BATCH);
    char *text = (char *)exact_copy(bytes_in(&joined));
    int64_t decimals[MAX_BATCH];
    double doubles[MAX_BATCH];
    bool valid[MAX_BATCH];
    uint64_t digest = lath_parse_decimals(text, offsets, count, scale, decimals, NULL);
    lath_parse_doubles(text, offsets, count, doubles, valid);
    for (size_t i = 0; i < count; i++) {
        char *literal =
            text_copy((lath_bytes){joined.data + offsets[i], (size_t)(offsets[i + 1] - offsets[i])});
        char *end;
        double wanted = strtod(literal, &end);
        if (valid[i] && !*end)
            REQUIRE(lath_load64(&doubles[i]) == lath_load64(&wanted), "%s is not %a", literal, doubles[i]);
        lath_free(literal);
    }
    lath_free(text);
    lath_buffer_free(&joined);
    digest = digest_bytes(digest, decimals, count * sizeof *decimals);
    return result_of(digest_bytes(digest, doubles, count * sizeof *doubles), NULL);
}

static outcome read_csv(lath_cursor c) { return trial_read(draw_csv_trial(&c)); }

static outcome convert_csv(lath_cursor c) {
    static const char *const formats[] = {"parquet", "csv", "jsonl"};
    const char *format = DRAW_FROM(&c, formats);
    lath_buffer file = {0};
    outcome written = trial_write(draw_csv_trial(&c), format, &file);
    lath_buffer_free(&file);
    return written;
}

static outcome summarise_csv(lath_cursor c) {
    static const char *const keys[] = {NULL, "1", "2", "1,2"};
    static const char *const statistics[] = {"sum", "min", "max", "std", "distinct", "median"};
    const char *key = DRAW_FROM(&c, keys), *statistic = DRAW_FROM(&c, statistics);
    trial t = draw_csv_trial(&c);
    if (!key) return trial_read(trial_with(t, LATH_COMMAND_STATS, NULL, NULL));
    trial_set(&t, "by", key);
    return trial_read(trial_with(t, LATH_COMMAND_AGG, statistic, "2"));
}

void fuzz(lath_cursor input) {
    static outcome (*const tasks[])(lath_cursor) = {read_csv,     convert_csv,   summarise_csv, parse_numbers,
                                                    decode_delta, decode_hybrid, validate_utf8};
    outcome (*task)(lath_cursor) = DRAW_FROM(&input, tasks);
    lath_isa_in_use = LATH_ISA_PORTABLE;
    outcome portable = task(input);
    for (lath_isa isa = LATH_ISA_PORTABLE + 1; isa < LATH_ISA_COUNT; isa++) {
        if (!lath_isa_supported(isa)) continue;
        lath_isa_in_use = isa;
        outcome other = task(input);
        require_same_outcome(&portable, &other, lath_isa_name(isa));
    }
}
