/* Text in a stated encoding, as UTF-8. */
#include "base/file.h"
#include "base/stream/decoder.h"
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

typedef struct iconv_state {
    iconv_t converter;
    lath_excerpt encoding;
    uint64_t line;
    uint8_t last_byte;
} iconv_state;

/* LF, CRLF and CR each end one line. */
static void count_lines(iconv_state *text, const uint8_t *bytes, size_t size) {
    if (!size) return;
    uint32_t ends = bytes[0] == '\r' || (bytes[0] == '\n' && text->last_byte != '\r');
    for (size_t i = 1; i < size; i++)
        ends += (bytes[i] == '\r') | ((bytes[i] == '\n') & (bytes[i - 1] != '\r'));
    text->line += ends;
    text->last_byte = bytes[size - 1];
}

static lath_status fail_encoding(const iconv_state *text, const char *fault, lath_error *err) {
    lath_error_set(err, "line %" PRIu64 " %s %s\n  check the name given to --encoding", text->line, fault,
                   text->encoding.text);
    lath_error_locate(err, NULL, text->line, NULL);
    return LATH_CORRUPT;
}

static lath_status step_iconv(void *state, lath_flow *in, lath_flow *out, lath_error *err) {
    iconv_state *text = state;
    char *from = (char *)in->next, *to = (char *)out->next;
    size_t unread = in->left, room = out->left;
    bool invalid = iconv(text->converter, &from, &unread, &to, &room) == (size_t)-1 && errno == EILSEQ;
    count_lines(text, out->next, out->left - room);
    lath_flow_advance(in, in->left - unread);
    lath_flow_advance(out, out->left - room);
    return invalid ? fail_encoding(text, "has bytes that are not", err) : LATH_OK;
}

static lath_status finish_iconv(void *state, size_t unread, lath_flow *out, lath_error *err) {
    iconv_state *text = state;
    if (unread) return fail_encoding(text, "ends inside a character of", err);
    /* Windows-1255 and 1258 hold a letter back in case an accent follows. */
    char *to = (char *)out->next;
    size_t room = out->left;
    iconv(text->converter, NULL, NULL, &to, &room);
    lath_flow_advance(out, out->left - room);
    return LATH_OK;
}

static void reset_iconv(void *state) {
    iconv_state *text = state;
    iconv(text->converter, NULL, NULL, NULL, NULL);
    text->line = 1;
    text->last_byte = 0;
}

static void free_iconv(void *state) {
    iconv_close(((iconv_state *)state)->converter);
    lath_free(state);
}

lath_status lath_chain_iconv(lath_reader **chain, const char *encoding, lath_error *err) {
    static const lath_decoder_ops ops = {step_iconv, finish_iconv, reset_iconv, free_iconv};
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        if (errno != EINVAL) return lath_fail_system(err, "load the encoding");
        return lath_fail(err, LATH_USAGE, "unknown encoding \"%s\"\n  iconv --list prints the known ones",
                         lath_excerpt_of(encoding).text);
    }
    iconv_state *text = lath_alloc(1, sizeof *text);
    if (!text) {
        iconv_close(converter);
        return lath_fail_memory(err);
    }
    *text = (iconv_state){.converter = converter, .encoding = lath_excerpt_of(encoding)};
    return lath_chain_decoder(chain, &ops, text, err);
}
