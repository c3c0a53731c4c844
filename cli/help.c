#include "help.h"

#include "terminal.h"
#include <string.h>

enum { MOST_WIDTH = 100, COMMAND_COLUMN = 11, OPTION_COLUMN = 30, LEAST_TEXT_WIDTH = 30, NARROW_INDENT = 8 };

static int page_width(FILE *out) {
    int width = cli_width(out);
    return width < MOST_WIDTH ? width : MOST_WIDTH;
}

/* Ends the line, which is filled up to `column`, with `text`; all of that lies right of `indent`. */
static void print_wrapped(FILE *out, const char *text, int column, int indent) {
    int width = page_width(out);
    for (int size; (size = (int)strcspn(text, " ")); text += size + (text[size] == ' ')) {
        if (column > indent && column + 1 + size > width) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column <= indent ? indent - column : 1, "", size, text);
    }
    fputc('\n', out);
}

/* `text` stands beside the term if there is room, else below it. */
static void print_entry(FILE *out, const char *term, const char *text, int indent) {
    int column = fprintf(out, "  %s", term);
    if (page_width(out) - indent < LEAST_TEXT_WIDTH) indent = NARROW_INDENT;
    if (column + 2 > indent) {
        fputc('\n', out);
        column = 0;
    }
    print_wrapped(out, text, column, indent);
}

static void print_heading(FILE *out, const char *heading) {
    fprintf(out, "\n%s%s:%s\n", cli_style(out, CLI_BOLD), heading, cli_style(out, CLI_PLAIN));
}

void cli_print_overview(FILE *out) {
    print_wrapped(out, "lath: " CLI_PURPOSE, 0, 0);
    print_heading(out, "Usage");
    fputs("  lath COMMAND [INPUT...] [OPTION...]\n\n", out);
    print_wrapped(out, CLI_ABOUT_INPUT, 0, 0);
    print_heading(out, "Commands");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_entry(out, cli_name(*command), (*command)->summary, COMMAND_COLUMN);
    print_heading(out, "Examples");
    fputs("  lath head trips.csv\n"
          "  lath convert trips.csv -o trips.parquet\n"
          "  lath agg trips.parquet --by payment --count --mean total\n",
          out);
    print_heading(out, "More");
    print_entry(out, "lath COMMAND --help", "A command's options and examples", OPTION_COLUMN);
    print_entry(out, "lath --version", "The version, and the instruction set in use", OPTION_COLUMN);
    print_entry(out, "lath --generate NAME", "The man page, or bash, zsh or fish completions", OPTION_COLUMN);
}

static void print_option(FILE *out, const lath_option *option) {
    char short_form[] = {'-', option->letter, ',', '\0'}, forms[64];
    snprintf(forms, sizeof forms, "%3s --%s%s%s", option->letter ? short_form : "", option->name,
             option->value_name ? " " : "", option->value_name ? option->value_name : "");
    print_entry(out, forms, option->help, OPTION_COLUMN);
}

/* The examples come last, where they are still on the screen. */
void cli_print_help(FILE *out, const cli_command *command) {
    fprintf(out, "%s.\n", command->summary);
    print_heading(out, "Usage");
    fprintf(out, "  lath %s %s [OPTION...]\n\n", cli_name(command), command->arguments);
    print_wrapped(out, command->details, 0, 0);
    const char *group = "";
    const lath_option *option = NULL;
    for (size_t i = 0; (option = cli_next_option(command, &i)); group = option->group) {
        if (strcmp(group, option->group) != 0) print_heading(out, option->group);
        print_option(out, option);
    }
    print_heading(out, "Examples");
    fputs(command->examples, out);
}
