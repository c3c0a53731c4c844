#include "csv_options.h"

static const struct {
    const char *name, *value;
} options[] = {
    {"delimiter", ","},
    {"delimiter", ";"},
    {"delimiter", "tab"},
    {"delimiter", " "},
    {"delimiter", "."},
    {"quote", "'"},
    {"quote", "none"},
    {"escape", "\\"},
    {"escape", "\""},
    {"comment", "#"},
    {"header", NULL},
    {"no-header", NULL},
    {"skip", "0"},
    {"skip", "2"},
    {"keep-totals", NULL},
    {"skip-last", "2"},
    {"encoding", "latin1"},
    {"null", "NA"},
    {"null", "0"},
    {"date-order", "dmy"},
    {"date-order", "mdy"},
    {"decimal", "."},
    {"decimal", ","},
    {"trim", NULL},
    {"keep-empty-rows", NULL},
    {"rejects", "/dev/null"},
    {"type", "1=string"},
    {"type", "2=int32"},
    {"type", "2=float64"},
    {"type", "2=decimal(20,3)"},
    {"type", "2=timestamp[ms]"},
};

trial draw_csv_trial(lath_cursor *input) {
    trial t = {.command = LATH_COMMAND_CONVERT};
    for (int i = 0; i < 3; i++) {
        size_t choice = draw_byte(input) % (LATH_COUNT_OF(options) + 1);
        if (choice) trial_set(&t, options[choice - 1].name, options[choice - 1].value);
    }
    t.input = draw_rest(input);
    return t;
}
