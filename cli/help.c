#include "help.h"

#include <string.h>

void cli_print_overview(FILE *out, const cli_command *const *commands) {
    fputs("lath moves tables between CSV and Parquet, and summarises them.\n\n"
          "Usage: lath COMMAND [INPUT] [OPTION...]\n\nCommands:\n",
          out);
    for (; *commands; commands++) fprintf(out, "  %-9s %s\n", (*commands)->name, (*commands)->summary);
    fputs("\nINPUT is CSV or Parquet, plain or in gzip or zstd; - or none is standard input.\n\n"
          "Examples:\n"
          "  lath head trips.csv\n"
          "  lath convert trips.csv -o trips.parquet\n"
          "  lath agg trips.parquet --by payment --count --mean total\n\n"
          "lath COMMAND --help lists a command's options; lath --version names this build.\n",
          out);
}

static void print_option(FILE *out, const lath_option *option) {
    char forms[64];
    snprintf(forms, sizeof forms, "--%s %s", option->name, option->value_name ? option->value_name : "");
    if (option->letter) fprintf(out, "  -%c, ", option->letter);
    else fputs("      ", out);
    fprintf(out, "%-26s %s\n", forms, option->help);
}

void cli_print_help(FILE *out, const cli_command *command) {
    fprintf(out, "%s.\n\nUsage: lath %s %s [OPTION...]\n\n%s\nExamples:\n%s", command->summary, command->name,
            command->arguments, command->details, command->examples);
    const char *group = "";
    const lath_option *option = NULL;
    for (size_t i = 0; (option = lath_option_at(i)); i++) {
        if (!(option->commands >> command->job & 1)) continue;
        if (strcmp(group, option->group) != 0) fprintf(out, "\n%s:\n", option->group);
        group = option->group;
        print_option(out, option);
    }
}
