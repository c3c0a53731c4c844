#include "pipeline/dataset/digest.h"

enum { SHOWN = 3 };

typedef struct note_kind {
    lath_excerpt remedy;
    size_t count;
} note_kind;

static void hold(void *context, const char *note) {
    lath_held_notes *held = context;
    lath_error ignored;
    held->lost_one |= lath_buffer_append(&held->texts, note, strlen(note) + 1, &ignored) != LATH_OK;
}

lath_notes lath_notes_holder(lath_held_notes *held) { return (lath_notes){hold, held}; }

static lath_status add_note(lath_digest *digest, const char *note, lath_error *err) {
    const char *semicolon = strrchr(note, ';');
    note_kind own = {lath_excerpt_of(semicolon ? semicolon : ""), 0};
    size_t at = 0, count = digest->kinds.size / sizeof own;
    while (at < count && strcmp(((note_kind *)digest->kinds.data)[at].remedy.text, own.remedy.text) != 0)
        at++;
    if (at == count) LATH_TRY(lath_buffer_append(&digest->kinds, &own, sizeof own, err));
    if (++((note_kind *)digest->kinds.data)[at].count <= SHOWN) lath_note(&digest->notes, "%s", note);
    return LATH_OK;
}

lath_status lath_digest_add(lath_digest *digest, lath_held_notes *held, lath_error *err) {
    if (held->lost_one) return lath_fail_memory(err);
    const char *texts = (const char *)held->texts.data;
    for (size_t at = 0; at < held->texts.size; at += strlen(texts + at) + 1)
        LATH_TRY(add_note(digest, texts + at, err));
    held->texts.size = 0;
    return LATH_OK;
}

void lath_digest_flush(lath_digest *digest) {
    const note_kind *kinds = (const note_kind *)digest->kinds.data;
    for (size_t i = 0; i < digest->kinds.size / sizeof *kinds; i++)
        if (kinds[i].count > SHOWN)
            lath_note(&digest->notes, "likewise %zu more%s", kinds[i].count - SHOWN, kinds[i].remedy.text);
    digest->kinds.size = 0;
}
