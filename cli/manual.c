#include "manual.h"

#include "help.h"
#include <string.h>

typedef struct definition {
    const char *term, *text;
} definition;

static const definition values[] = {
    {"COLS",
     "A list of columns with commas. An item is an exact name, else a name that is unique ignoring case, "
     "else a position counted from 1."},
    {"EXPR", "A condition with SQL's spelling and null logic: = != < <= > >=, in (...), between, like, "
             "is [not] null, and, or, not, and parentheses. Write 'text' for a value and \"name\" for an odd "
             "column name."},
    {"TYPE", "bool, int64, float64, decimal(38,2), date, time, timestamp, timestamp[us,UTC] or string."},
    {NULL, NULL},
};

static const definition exit_statuses[] = {
    {"0", "Done, or the reader of the output closed its pipe."},
    {"1", "Bad data, or a failure to read or write."},
    {"2", "Wrong usage: an unknown option, value or column."},
    {NULL, NULL},
};

static const definition environment[] = {
    {"LATH_ISA", "avx512, avx2, neon or portable forces that instruction set."},
    {"NO_COLOR", "Turns off colour."},
    {"TMPDIR", "The folder for copies of piped input."},
    {NULL, NULL},
};

/* Hyphens and apostrophes are escaped so that they can be pasted into a shell. */
static void print_text(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '-') fputs("\\-", stdout);
        else if (*text == '\'') fputs("\\(aq", stdout);
        else if (*text == '\\') fputs("\\e", stdout);
        else putchar(*text);
    }
    fputs(after, stdout);
}

static void print_definitions(const char *heading, const definition *entry) {
    printf(".SH %s\n", heading);
    for (; entry->term; entry++) {
        printf(".TP\n.B %s\n", entry->term);
        print_text("", entry->text, "\n");
    }
}

static void print_command(const cli_command *command) {
    printf(".SS lath %s", cli_name(command));
    print_text(" ", command->arguments, "\n");
    print_text("", command->summary, ".\n");
    print_text("", command->details, "\n");
    print_text(".PP\n.EX\n", command->examples, ".EE\n");
}

/* Names the commands that take the option, or those that do not if they are fewer. */
static void print_takers(const lath_option *option) {
    int total = 0;
    while (cli_commands[total]) total++;
    int takers = __builtin_popcount(option->commands);
    if (takers == total) return;
    bool names_takers = takers <= total / 2;
    const char *before = names_takers ? " (only " : " (not ";
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if ((option->commands >> (*command)->job & 1) != names_takers) continue;
        printf("%s%s", before, cli_name(*command));
        before = ", ";
    }
    putchar(')');
}

static void print_option(const lath_option *option) {
    puts(".TP");
    if (option->letter) printf("\\fB\\-%c\\fR, ", option->letter);
    print_text("\\fB\\-\\-", option->name, "\\fR");
    if (option->value_name) print_text(" \\fI", option->value_name, "\\fR");
    print_text("\n", option->help, "");
    print_takers(option);
    puts(".");
}

void cli_print_manual(void) {
    printf(".TH LATH 1 \"\" \"lath %s\"\n.nh\n.ad l\n", lath_version());
    print_text(".SH NAME\nlath \\- ", CLI_PURPOSE, "\n");
    puts(".SH SYNOPSIS\n\\fBlath\\fR \\fICOMMAND\\fR [\\fIINPUT\\fR...] [\\fIOPTION\\fR...]\n.br\n"
         "\\fBlath \\-\\-generate\\fR man|bash|zsh|fish\n.br\n\\fBlath \\-\\-version\\fR");
    print_text(".SH DESCRIPTION\n", CLI_ABOUT_INPUT, "\n");
    print_text(".PP\n",
               "Standard output gets an aligned table on a terminal, and CSV in a pipe. A file named with -o "
               "appears whole or not at all. Notes, errors and the progress bar go to standard error.",
               "\n.SH COMMANDS\n");
    for (const cli_command *const *command = cli_commands; *command; command++) print_command(*command);
    puts(".SH OPTIONS");
    const char *group = "";
    const lath_option *option = NULL;
    for (size_t i = 0; (option = cli_next_option(NULL, &i)); group = option->group) {
        if (strcmp(group, option->group) != 0) printf(".SS %s\n", option->group);
        print_option(option);
    }
    print_definitions("VALUES", values);
    print_definitions("EXIT STATUS", exit_statuses);
    print_definitions("ENVIRONMENT", environment);
}
