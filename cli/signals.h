/* Ctrl-C, SIGTERM and SIGHUP end the process by that signal, so that the shell sees it, but only once
 * the bar is gone and the job has removed what it was writing. */
#ifndef LATH_CLI_SIGNALS_H
#define LATH_CLI_SIGNALS_H

#include <stdbool.h>

/* Unless `must_clean_up`, a signal ends the process at once. */
void cli_catch_signals(bool must_clean_up);

/* Whether a signal has come. The caller is to cancel the job, which then gets time to clean up. */
bool cli_take_interruption(void);

void cli_end_if_interrupted(void);

#endif
