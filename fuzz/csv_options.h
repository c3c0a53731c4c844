/* The options for reading CSV, drawn from a fuzzer's input. */
#ifndef LATH_FUZZ_CSV_OPTIONS_H
#define LATH_FUZZ_CSV_OPTIONS_H

#include "fuzz.h"

/* Three bytes give the options, where zeros are the defaults; the rest is the file. */
trial draw_csv_trial(lath_cursor *input);

#endif
