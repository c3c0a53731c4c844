#include "bar.h"

#include "terminal.h"
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_TO_END "\x1B[K"

static const double delay_seconds = 0.5, redraw_seconds = 0.1;
enum { LEAST_CELLS = 8, MOST_CELLS = 30, FIGURES_WIDTH = 42 };

static struct {
    bool is_wanted;
    atomic_bool is_shown;
    double next_draw, pass_start;
    unsigned pass;
} bar;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void cli_bar_start(void) {
    bar.is_wanted = cli_is_screen(stderr);
    bar.next_draw = seconds_now() + delay_seconds;
}

void cli_bar_clear(void) {
    static const char clear[] = "\r" ERASE_TO_END;
    if (atomic_exchange(&bar.is_shown, false)) (void)!write(STDERR_FILENO, clear, sizeof clear - 1);
}

static void print_bytes(FILE *line, double bytes, const char *after) {
    const char *unit = "kMGT";
    for (bytes /= 1000; bytes >= 999.5 && unit[1]; bytes /= 1000) unit++;
    fprintf(line, "%.*f %cB%s  ", bytes < 9.95, bytes, *unit, after);
}

static void print_figures(FILE *line, const lath_progress *progress, double seconds) {
    double fraction = progress->fraction, bytes = (double)progress->bytes_read;
    if (fraction >= 0) fprintf(line, "%3d%%  ", (int)(100 * fraction));
    else print_bytes(line, bytes, "");
    if (bytes > 0 && seconds > 0) print_bytes(line, bytes / seconds, "/s");
    if (fraction > 0 && fraction < 1) {
        long left = 1 + (long)(seconds * (1 - fraction) / fraction);
        fprintf(line, "%ld:%02ld left  ", left / 60, left % 60);
    }
    if (progress->pass > 1) fprintf(line, "pass %u", progress->pass);
}

/* The last column stays free, since a line that wraps cannot be drawn over. */
static void draw(const lath_progress *progress, double seconds) {
    char figures[128] = "", track[MOST_CELLS * sizeof "█"] = "", *end = track;
    FILE *line = fmemopen(figures, sizeof figures - 1, "w");
    if (!line) return;
    print_figures(line, progress, seconds);
    fclose(line);
    int room = cli_width(stderr) - 1, cells = room - FIGURES_WIDTH;
    if (cells > MOST_CELLS) cells = MOST_CELLS;
    if (cells < LEAST_CELLS || progress->fraction < 0) cells = 0;
    for (int i = 0; i < cells; i++) end = stpcpy(end, i + 0.5 < progress->fraction * cells ? "█" : "░");
    bar.is_shown = true;
    fprintf(stderr, "\r%s%s%.*s" ERASE_TO_END, track, cells ? " " : "", room - cells - (cells > 0), figures);
}

/* A job in the background must not draw over the prompt. */
static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void cli_bar_update(const lath_progress *progress) {
    if (!bar.is_wanted || !progress->pass) return; /* a silent pipe may be asking for a password */
    double now = seconds_now();
    if (progress->pass != bar.pass) bar.pass_start = now;
    bar.pass = progress->pass;
    flockfile(stderr);
    if (progress->is_printing) cli_bar_clear();
    else if (now >= bar.next_draw) {
        bar.next_draw = now + redraw_seconds;
        if (!is_in_background()) draw(progress, now - bar.pass_start);
    }
    funlockfile(stderr);
}
