/* Block compression and CRC-32, from system libraries. */
#ifndef LATH_BASE_CODEC_H
#define LATH_BASE_CODEC_H

#include "base/memory.h"

/* The numbers are Parquet's. */
typedef enum lath_codec {
    LATH_CODEC_NONE = 0,
    LATH_CODEC_SNAPPY = 1,
    LATH_CODEC_GZIP = 2,
    LATH_CODEC_LZO = 3, /* only named */
    LATH_CODEC_BROTLI = 4,
    LATH_CODEC_LZ4_LEGACY = 5, /* only read: Hadoop's framing, an LZ4 frame or a bare block */
    LATH_CODEC_ZSTD = 6,
    LATH_CODEC_LZ4_RAW = 7,
} lath_codec;

/* What one thread keeps between calls. All zero is ready for use. */
typedef struct lath_codec_context {
    struct ZSTD_CCtx_s *zstd_compressor;
    struct ZSTD_DCtx_s *zstd_decompressor;
    struct libdeflate_compressor *gzip_compressor;
    int gzip_level;
    lath_buffer gzip_state;
    /* Set by the caller. */
    bool seeks_short_repeats; /* for data whose repeats are under 7 bytes long */
    bool has_own_checksum;    /* so zstd need add none */
} lath_codec_context;

void lath_codec_context_free(lath_codec_context *context);

/* "unknown" for a number that is no codec. */
const char *lath_codec_name(lath_codec codec);

/* Appends to `out`. `size` is below 2 GiB. `level` of 0 is the codec's fast default; gzip has levels up to
 * 9, Brotli up to 11 and zstd up to 22, and higher ones mean the highest. */
lath_status lath_compress(lath_codec_context *context, lath_codec codec, int level, const void *bytes,
                          size_t size, lath_buffer *out, lath_error *err);

/* Fails unless the bytes expand to exactly `out_size`. Both sizes are below 2 GiB. */
lath_status lath_decompress(lath_codec_context *context, lath_codec codec, const void *bytes, size_t size,
                            void *out, size_t out_size, lath_error *err);

/* The CRC of gzip. */
uint32_t lath_crc32(const void *bytes, size_t size);

#endif
