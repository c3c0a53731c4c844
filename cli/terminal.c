#include "terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool cli_is_screen(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && kind && strcmp(kind, "dumb") != 0;
}

int cli_width(FILE *stream) {
    struct winsize window;
    return ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
}

const char *cli_style(FILE *stream, const char *style) {
    const char *no_color = getenv("NO_COLOR");
    return cli_is_screen(stream) && !(no_color && *no_color) ? style : "";
}
