#include "completion.h"

#include "command.h"
#include <stdio.h>
#include <string.h>

#define GENERATED "man bash zsh fish"

static bool takes_file(const lath_option *option) {
    return option->value_name && !strcmp(option->value_name, "FILE");
}

static const char *choices_of(const lath_option *option) { return option->choices ? option->choices : ""; }

/* For the inside of single quotes, with a backslash before each of the `special` characters. */
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'') fputs("'\\''", stdout);
        else printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* bash */

static void print_bash_values(void) {
    puts("    case $previous in\n        --generate) words='" GENERATED "' ;;");
    const lath_option *option = NULL;
    for (size_t i = 0; (option = cli_next_option(NULL, &i));) {
        if (!option->value_name) continue;
        printf("        --%s", option->name);
        if (option->letter) printf(" | -%c", option->letter);
        if (takes_file(option)) puts(") compopt -o default; return ;;");
        else printf(") words='%s' ;;\n", choices_of(option));
    }
    puts("        *) [[ $COMP_CWORD != 1 && $word != -* ]] && { compopt -o default; return; } ;;\n    esac");
}

static void print_bash_options(const cli_command *command) {
    printf("        %s) words='--help", cli_name(command));
    const lath_option *option = NULL;
    for (size_t i = 0; (option = cli_next_option(command, &i));) printf(" --%s", option->name);
    puts("' ;;");
}

void cli_print_bash_completion(void) {
    puts("_lath() {\n"
         "    local word=$2 previous=$3 words\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}");
    fputs("    words='--help --version --generate", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf(" %s", cli_name(*command));
    puts("'\n    ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in");
    for (const cli_command *const *command = cli_commands; *command; command++) print_bash_options(*command);
    puts("    esac");
    print_bash_values();
    puts("    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n\ncomplete -F _lath lath");
}

/* zsh */

static void print_zsh_option(const lath_option *option) {
    const char *value = option->value_name;
    if (option->letter)
        printf("            '*'{-%c%s,--%s%s}'[", option->letter, value ? "+" : "", option->name,
               value ? "=" : "");
    else printf("            '*--%s%s[", option->name, value ? "=" : "");
    print_escaped(option->help, "[]\\");
    putchar(']');
    if (value) {
        putchar(':');
        print_escaped(value, ":");
        if (option->choices) printf(":(%s)", option->choices);
        else fputs(takes_file(option) ? ":_files" : ": ", stdout);
    }
    puts("' \\");
}

void cli_print_zsh_completion(void) {
    puts("#compdef lath\n\nif ((CURRENT == 2)); then\n    local -a verbs=(");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("        '%s:", cli_name(*command));
        print_escaped((*command)->summary, "");
        puts("'");
    }
    puts("    )\n    [[ $PREFIX == -* ]] && verbs=(--help --version --generate)\n"
         "    _describe command verbs\n    return\nfi\n\n"
         "shift words\n((CURRENT--))\ncase $words[1] in\n    --generate) compadd " GENERATED " ;;");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("    %s)\n        _arguments -s -S \\\n", cli_name(*command));
        const lath_option *option = NULL;
        for (size_t i = 0; (option = cli_next_option(*command, &i));) print_zsh_option(option);
        puts("            '--help[Explain this command]' '*:input:_files' ;;");
    }
    puts("esac");
}

/* fish */

static void print_fish_help(const char *help) {
    fputs(" -d '", stdout);
    print_escaped(help, "\\");
    puts("'");
}

static void print_fish_option(const lath_option *option) {
    fputs("complete -c lath -n '__fish_seen_subcommand_from", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (option->commands >> (*command)->job & 1) printf(" %s", cli_name(*command));
    printf("' -l %s", option->name);
    if (option->letter) printf(" -s %c", option->letter);
    if (takes_file(option)) fputs(" -r", stdout);
    else if (option->value_name) printf(" -x -a '%s'", choices_of(option));
    print_fish_help(option->help);
}

void cli_print_fish_completion(void) {
    puts("complete -c lath -s h -l help -d 'Explain the command'\n"
         "complete -c lath -n __fish_use_subcommand -l version -d 'Print the version'\n"
         "complete -c lath -n __fish_use_subcommand -l generate -x -a '" GENERATED "'");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("complete -c lath -n __fish_use_subcommand -f -a %s", cli_name(*command));
        print_fish_help((*command)->summary);
    }
    const lath_option *option = NULL;
    for (size_t i = 0; (option = cli_next_option(NULL, &i));) print_fish_option(option);
}
