/* The progress bar on standard error. Any thread may call these. */
#ifndef LATH_CLI_BAR_H
#define LATH_CLI_BAR_H

#include <lath/lath.h>

/* Starts the clock. Without this call, or without a terminal, nothing is ever drawn. */
void cli_bar_start(void);

void cli_bar_update(const lath_progress *progress);

/* Safe in a signal handler. Hold standard error's lock to keep the bar away while printing. */
void cli_bar_clear(void);

#endif
