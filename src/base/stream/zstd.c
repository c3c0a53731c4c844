/* Every frame of a zstd file. */
#include "base/budget.h"
#include "base/stream/decoder.h"
#include <zstd.h>
#include <zstd_errors.h>

typedef struct zstd_state {
    ZSTD_DCtx *context;
    bool in_frame;
    lath_budget *budget;
    size_t charged;
} zstd_state;

static lath_status fail_zstd(size_t result, lath_error *err) {
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_memory_allocation: return lath_fail_memory(err);
    case ZSTD_error_prefix_unknown:
        return lath_fail(err, LATH_CORRUPT, "the zstd data is followed by bytes that are not zstd");
    case ZSTD_error_frameParameter_windowTooLarge:
        return lath_fail(
            err, LATH_UNSUPPORTED,
            "the zstd data needs a window of over 128 MiB\n  pipe it through zstd -dc --long=31");
    default: return lath_fail(err, LATH_CORRUPT, "the zstd data is damaged: %s", ZSTD_getErrorName(result));
    }
}

/* zstd allocates the window that a frame asks for, but touches it only as it fills. */
static lath_status charge_window(zstd_state *zstd, lath_error *err) {
    size_t size = ZSTD_sizeof_DCtx(zstd->context);
    if (size <= zstd->charged) return LATH_OK;
    if (!lath_budget_charge(zstd->budget, size - zstd->charged)) return lath_fail_memory(err);
    zstd->charged = size;
    return LATH_OK;
}

static lath_status step_zstd(void *state, lath_flow *in, lath_flow *out, lath_error *err) {
    zstd_state *zstd = state;
    if (!zstd->in_frame && !in->left) return LATH_OK;
    ZSTD_inBuffer source = {in->next, in->left, 0};
    ZSTD_outBuffer target = {out->next, out->left, 0};
    size_t result = ZSTD_decompressStream(zstd->context, &target, &source);
    if (ZSTD_isError(result)) return fail_zstd(result, err);
    zstd->in_frame = result != 0;
    lath_flow_advance(in, source.pos);
    lath_flow_advance(out, target.pos);
    return charge_window(zstd, err);
}

static lath_status finish_zstd(void *state, size_t unread, lath_flow *out, lath_error *err) {
    (void)out;
    const zstd_state *zstd = state;
    return zstd->in_frame || unread ? lath_fail(err, LATH_CORRUPT, "the zstd data is cut short") : LATH_OK;
}

static void reset_zstd(void *state) {
    zstd_state *zstd = state;
    ZSTD_DCtx_reset(zstd->context, ZSTD_reset_session_only);
    zstd->in_frame = false;
}

static void free_zstd(void *state) {
    zstd_state *zstd = state;
    ZSTD_freeDCtx(zstd->context);
    lath_budget_refund(zstd->budget, zstd->charged);
    lath_free(state);
}

lath_status lath_chain_zstd(lath_reader **chain, lath_error *err) {
    static const lath_decoder_ops ops = {step_zstd, finish_zstd, reset_zstd, free_zstd};
    zstd_state *zstd = lath_alloc(1, sizeof *zstd);
    if (zstd) *zstd = (zstd_state){.context = ZSTD_createDCtx(), .budget = lath_budget_current()};
    if (zstd && zstd->context) return lath_chain_decoder(chain, &ops, zstd, err);
    lath_free(zstd);
    return lath_fail_memory(err);
}
