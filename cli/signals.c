#include "signals.h"

#include "bar.h"
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A job that waits on a stalled pipe never notices, so an alarm bounds each step. */
enum { SECONDS_TO_NOTICE = 2, SECONDS_TO_CLEAN_UP = 10 };

static atomic_int caught;

static void end_by(int number) {
    cli_bar_clear(); // NOLINT(bugprone-signal-handler): it only calls write()
    signal(number, SIG_DFL);
    raise(number);
}

static void give_up(int alarm_signal) {
    (void)alarm_signal;
    end_by(caught);
}

static void ask_to_stop(int number) {
    if (!atomic_compare_exchange_strong(&caught, &(int){0}, number)) return;
    signal(SIGALRM, give_up);
    alarm(SECONDS_TO_NOTICE);
}

void cli_catch_signals(bool must_clean_up) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction inherited; /* nohup, and & in a script, pass on that a signal is to be ignored */
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            signal(endings[i], must_clean_up ? ask_to_stop : end_by);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
}

bool cli_take_interruption(void) {
    if (!caught) return false;
    alarm(SECONDS_TO_CLEAN_UP);
    return true;
}

void cli_end_if_interrupted(void) {
    if (caught) end_by(caught);
}
