#include "base/spelling.h"
#include "pipeline/job.h"

static const char *const names[] = {
    [LATH_COMMAND_CONVERT] = "convert", [LATH_COMMAND_CAT] = "cat",       [LATH_COMMAND_HEAD] = "head",
    [LATH_COMMAND_COUNT] = "count",     [LATH_COMMAND_SCHEMA] = "schema", [LATH_COMMAND_AGG] = "agg",
    [LATH_COMMAND_CHECK] = "check",     [LATH_COMMAND_STATS] = "stats",   [LATH_COMMAND_TAIL] = "tail",
    [LATH_COMMAND_META] = "meta",
};

const char *lath_command_name(lath_command command) {
    return (size_t)command < LATH_COUNT_OF(names) ? names[command] : NULL;
}

lath_status lath_command_find(const char *name, lath_command *out, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    lath_guess guess = {.typed = name};
    for (*out = 0; *out < LATH_COUNT_OF(names); ++*out) {
        if (strcmp(names[*out], name) == 0) return LATH_OK;
        lath_guess_offer(&guess, names[*out]);
    }
    if (lath_guess_if_close(&guess))
        return lath_fail(err, LATH_USAGE, "unknown command %s\n  did you mean %s?",
                         lath_excerpt_of(name).text, guess.nearest);
    return lath_fail(err, LATH_USAGE, "unknown command %s\n  lath --help lists them",
                     lath_excerpt_of(name).text);
}
