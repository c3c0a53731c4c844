/* Every member of a gzip file, through ISA-L. */
#include "base/stream/decoder.h"

#include <isa-l/igzip_lib.h>

#include "base/wide_registers.h"

typedef enum gzip_place { BETWEEN_MEMBERS, IN_HEADER, IN_DATA } gzip_place;

typedef struct gzip_state {
    gzip_place place;
    /* isal_inflate() would read the header itself, but forgets its flags if it spans two calls. */
    struct isal_gzip_header header;
    struct inflate_state inflate;
} gzip_state;

static lath_status fail_trailing(lath_error *err) {
    return lath_fail(err, LATH_CORRUPT, "the gzip data is followed by bytes that are not gzip");
}

static lath_status start_member(gzip_state *gzip, const uint8_t *magic, lath_error *err) {
    if (magic[0] != 0x1f || magic[1] != 0x8b) return fail_trailing(err);
    isal_inflate_init(&gzip->inflate);
    isal_gzip_header_init(&gzip->header);
    gzip->inflate.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gzip->place = IN_HEADER;
    return LATH_OK;
}

static lath_status step_gzip(void *state, lath_flow *in, lath_flow *out, lath_error *err) {
    gzip_state *gzip = state;
    struct inflate_state *inflate = &gzip->inflate;
    if (gzip->place == BETWEEN_MEMBERS) {
        if (in->left < 2) return LATH_OK;
        LATH_TRY(start_member(gzip, in->next, err));
    }
    inflate->next_in = in->next;
    inflate->avail_in = (uint32_t)in->left;
    inflate->next_out = out->next;
    inflate->avail_out = (uint32_t)out->left;
    int result = gzip->place == IN_HEADER ? isal_read_gzip_header(inflate, &gzip->header) : ISAL_DECOMP_OK;
    if (result == ISAL_DECOMP_OK) {
        result = isal_inflate(inflate);
        lath_clear_wide_registers();
        gzip->place = inflate->block_state == ISAL_BLOCK_FINISH ? BETWEEN_MEMBERS : IN_DATA;
    }
    if (result == ISAL_INCORRECT_CHECKSUM)
        return lath_fail(err, LATH_CORRUPT, "the gzip data does not match its checksum");
    if (result < 0) return lath_fail(err, LATH_CORRUPT, "the gzip data is damaged");
    lath_flow_advance(in, in->left - inflate->avail_in);
    lath_flow_advance(out, out->left - inflate->avail_out);
    return LATH_OK;
}

static lath_status finish_gzip(void *state, size_t unread, lath_flow *out, lath_error *err) {
    (void)out;
    const gzip_state *gzip = state;
    if (gzip->place != BETWEEN_MEMBERS) return lath_fail(err, LATH_CORRUPT, "the gzip data is cut short");
    return unread ? fail_trailing(err) : LATH_OK;
}

static void reset_gzip(void *state) { ((gzip_state *)state)->place = BETWEEN_MEMBERS; }

lath_status lath_chain_gzip(lath_reader **chain, lath_error *err) {
    static const lath_decoder_ops ops = {step_gzip, finish_gzip, reset_gzip, lath_free};
    gzip_state *gzip = lath_alloc(1, sizeof *gzip);
    return gzip ? lath_chain_decoder(chain, &ops, gzip, err) : lath_fail_memory(err);
}
