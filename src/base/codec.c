#include "base/codec.h"

#include "base/brotli.h"
#include <brotli/decode.h>
#include <errno.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <lz4.h>
#include <lz4frame.h>
#include <snappy-c.h>
#include <zstd.h>

#include "base/wide_registers.h"

void lath_codec_context_free(lath_codec_context *context) {
    ZSTD_freeCCtx(context->zstd_compressor);
    ZSTD_freeDCtx(context->zstd_decompressor);
    libdeflate_free_compressor(context->gzip_compressor);
    lath_buffer_free(&context->gzip_state);
    *context = (lath_codec_context){0};
}

const char *lath_codec_name(lath_codec codec) {
    static const char *const names[] = {"none",   "snappy",     "gzip", "lzo",
                                        "brotli", "lz4-legacy", "zstd", "lz4"};
    return (size_t)codec < LATH_COUNT_OF(names) ? names[codec] : "unknown";
}

uint32_t lath_crc32(const void *bytes, size_t size) {
    uint32_t checksum = crc32_gzip_refl(0, bytes, size);
    lath_clear_wide_registers();
    return checksum;
}

/* The compressors return the size of their output, or 0 when memory ran out. */

/* Not by ISA-L, whose output varies with the processor and with the address of its state. */
static size_t compress_gzip(lath_codec_context *context, int level, const void *bytes, size_t size,
                            uint8_t *out, size_t room) {
    enum { MAX_LEVEL = 9 };
    if (!context->gzip_compressor || context->gzip_level != level) {
        libdeflate_free_compressor(context->gzip_compressor);
        context->gzip_compressor = libdeflate_alloc_compressor(LATH_MIN(level, MAX_LEVEL));
        context->gzip_level = level;
    }
    return context->gzip_compressor
               ? libdeflate_gzip_compress(context->gzip_compressor, bytes, size, out, room)
               : 0;
}

static size_t compress_zstd(lath_codec_context *context, int level, const void *bytes, size_t size,
                            uint8_t *out, size_t room) {
    if (!context->zstd_compressor) context->zstd_compressor = ZSTD_createCCtx();
    if (!context->zstd_compressor) return 0;
    /* Only level 1 passes over such repeats. 0 is the level's own choice. */
    int shortest = context->seeks_short_repeats && level == 1 ? 5 : 0;
    ZSTD_CCtx_setParameter(context->zstd_compressor, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context->zstd_compressor, ZSTD_c_minMatch, shortest);
    ZSTD_CCtx_setParameter(context->zstd_compressor, ZSTD_c_checksumFlag, !context->has_own_checksum);
    size_t made = ZSTD_compress2(context->zstd_compressor, out, room, bytes, size);
    return ZSTD_isError(made) ? 0 : made;
}

lath_status lath_compress(lath_codec_context *context, lath_codec codec, int level, const void *bytes,
                          size_t size, lath_buffer *out, lath_error *err) {
    if (codec == LATH_CODEC_NONE) return lath_buffer_append(out, bytes, size, err);
    /* Snappy's bound, 32 + 7/6 of the size, is the loosest; the constant covers the others' headers. */
    size_t room = snappy_max_compressed_length(size) + 512, made = 0;
    LATH_TRY(lath_buffer_reserve(out, room, err));
    uint8_t *to = out->data + out->size;
    if (!level) level = 1;
    switch (codec) {
    case LATH_CODEC_SNAPPY:
        if (snappy_compress(bytes, size, (char *)to, &room) == SNAPPY_OK) made = room;
        break;
    case LATH_CODEC_GZIP: made = compress_gzip(context, level, bytes, size, to, room); break;
    case LATH_CODEC_BROTLI: made = lath_brotli_compress(level, bytes, size, to, room); break;
    case LATH_CODEC_ZSTD: made = compress_zstd(context, level, bytes, size, to, room); break;
    case LATH_CODEC_LZ4_RAW:
        if (size > LZ4_MAX_INPUT_SIZE)
            return lath_fail(err, LATH_UNSUPPORTED, "%zu bytes are too many for one LZ4 block", size);
        made = (size_t)LZ4_compress_default(bytes, (char *)to, (int)size, LZ4_compressBound((int)size));
        break;
    default: return lath_fail(err, LATH_UNSUPPORTED, "cannot write the codec %s", lath_codec_name(codec));
    }
    out->size += made;
    return made ? LATH_OK : lath_fail_memory(err);
}

/* The decompressors say whether the input filled the output exactly. */

typedef struct transfer {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;
} transfer;

static void advance(transfer *t, size_t taken, size_t made) {
    *t = (transfer){t->in + taken, t->in_size - taken, t->out + made, t->out_size - made};
}

static bool expand_snappy(transfer t) {
    size_t made = t.out_size;
    return snappy_uncompress((const char *)t.in, t.in_size, (char *)t.out, &made) == SNAPPY_OK &&
           made == t.out_size;
}

/* Like gzip itself, it lets zeros follow the last member. */
static bool expand_gzip_members(struct inflate_state *state, transfer t) {
    while (t.out_size || (t.in_size && *t.in)) {
        isal_inflate_init(state);
        state->crc_flag = ISAL_GZIP;
        state->next_in = (uint8_t *)t.in;
        state->avail_in = (uint32_t)t.in_size;
        state->next_out = t.out;
        state->avail_out = (uint32_t)t.out_size;
        int result = isal_inflate(state);
        lath_clear_wide_registers();
        if (result != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH) return false;
        advance(&t, t.in_size - state->avail_in, t.out_size - state->avail_out);
    }
    return true;
}

static bool expand_brotli(transfer t) {
    size_t made = t.out_size;
    return BrotliDecoderDecompress(t.in_size, t.in, &made, t.out) == BROTLI_DECODER_RESULT_SUCCESS &&
           made == t.out_size;
}

static int expand_lz4_block(transfer t) {
    return LZ4_decompress_safe((const char *)t.in, (char *)t.out, (int)t.in_size, (int)t.out_size);
}

static bool take_big_endian(transfer *t, size_t *value) {
    if (t->in_size < 4) return false;
    *value = __builtin_bswap32(lath_load32(t->in));
    advance(t, 4, 0);
    return true;
}

/* Each group is its expanded size, then blocks that each follow their own compressed size. */
static bool expand_lz4_hadoop(transfer t) {
    for (size_t owed, block; t.in_size;) {
        if (!take_big_endian(&t, &owed) || owed > t.out_size) return false;
        while (owed) {
            if (!take_big_endian(&t, &block) || block > t.in_size) return false;
            int made = expand_lz4_block((transfer){t.in, block, t.out, owed});
            if (made < 0) return false;
            advance(&t, block, (size_t)made);
            owed -= (size_t)made;
        }
    }
    return !t.out_size;
}

static bool expand_lz4_frame(transfer t) {
    LZ4F_dctx *state;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&state, LZ4F_VERSION))) return false;
    size_t made = t.out_size;
    bool ended = LZ4F_decompress(state, t.out, &made, t.in, &t.in_size, NULL) == 0;
    LZ4F_freeDecompressionContext(state);
    return ended && made == t.out_size;
}

lath_status lath_decompress(lath_codec_context *context, lath_codec codec, const void *bytes, size_t size,
                            void *out, size_t out_size, lath_error *err) {
    transfer t = {bytes, size, out, out_size};
    bool filled;
    errno = 0; /* which alone tells whether Brotli or LZ4 gave up for lack of memory */
    switch (codec) {
    case LATH_CODEC_NONE:
        filled = size == out_size;
        if (filled) memcpy(out, bytes, size);
        break;
    case LATH_CODEC_SNAPPY: filled = expand_snappy(t); break;
    case LATH_CODEC_GZIP:
        LATH_TRY(lath_buffer_reserve(&context->gzip_state, sizeof(struct inflate_state), err));
        filled = expand_gzip_members((struct inflate_state *)context->gzip_state.data, t);
        break;
    case LATH_CODEC_BROTLI: filled = expand_brotli(t); break;
    case LATH_CODEC_LZ4_LEGACY:
        filled = expand_lz4_hadoop(t) || expand_lz4_frame(t) || expand_lz4_block(t) == (int)out_size;
        break;
    case LATH_CODEC_ZSTD:
        if (!context->zstd_decompressor) context->zstd_decompressor = ZSTD_createDCtx();
        if (!context->zstd_decompressor) return lath_fail_memory(err);
        filled = ZSTD_decompressDCtx(context->zstd_decompressor, out, out_size, bytes, size) == out_size;
        break;
    case LATH_CODEC_LZ4_RAW: filled = expand_lz4_block(t) == (int)out_size; break;
    default:
        return lath_fail(err, LATH_UNSUPPORTED, "codec %d (%s) is not supported", (int)codec,
                         lath_codec_name(codec));
    }
    if (filled) return LATH_OK;
    if (errno == ENOMEM) return lath_fail_memory(err);
    return lath_fail(err, LATH_CORRUPT, "the data (codec %s) is damaged: it does not expand to %zu bytes",
                     lath_codec_name(codec), out_size);
}
