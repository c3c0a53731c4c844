/* What a standard stream can show. */
#ifndef LATH_CLI_TERMINAL_H
#define LATH_CLI_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

#define CLI_BOLD "\x1B[1m"
#define CLI_RED "\x1B[1;31m"
#define CLI_YELLOW "\x1B[33m"
#define CLI_PLAIN "\x1B[0m"

/* Whether it is a terminal that understands escape sequences. */
bool cli_is_screen(FILE *stream);

/* In cells; 80 unless it is a terminal that knows its size. */
int cli_width(FILE *stream);

/* `style`, or "" where the stream or NO_COLOR rules it out. */
const char *cli_style(FILE *stream, const char *style);

#endif
