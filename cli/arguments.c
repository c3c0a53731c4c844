#include "arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* getopt_long() returns a letter, or FIRST_LONG plus an option's index. */
enum { MAX_OPTIONS = 128, FIRST_LONG = 256, INPUT = 1 };

/* '-' yields inputs in their place, whatever POSIXLY_CORRECT says; ':' silences getopt's messages.
 * The digits make -25 mean -n 25, as it does for head(1): the option 2 with the value 5. */
#define OWN_LETTERS "-:h0::1::2::3::4::5::6::7::8::9::"

typedef struct getopt_tables {
    struct option longs[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + sizeof OWN_LETTERS];
} getopt_tables;

static void fill_tables(getopt_tables *tables) {
    *tables = (getopt_tables){.longs = {{"help", no_argument, NULL, 'h'}}, .letters = OWN_LETTERS};
    char *letter = tables->letters + strlen(tables->letters);
    const lath_option *option = NULL;
    for (int i = 0; i < MAX_OPTIONS && (option = lath_option_at((size_t)i)); i++) {
        int takes = option->value_name ? required_argument : no_argument;
        tables->longs[i + 1] = (struct option){option->name, takes, NULL, FIRST_LONG + i};
        if (option->letter) *letter++ = option->letter;
        if (option->letter && option->value_name) *letter++ = ':';
    }
}

static const lath_option *option_of(int code) {
    if (code >= FIRST_LONG) return lath_option_at((size_t)(code - FIRST_LONG));
    const lath_option *option = NULL;
    for (size_t i = 0; code && (option = lath_option_at(i)) && option->letter != code;) i++;
    return option;
}

/* The library puts into words what is wrong with a long option, or with a known one's value. */
static lath_status fail_option(char **argv, lath_job *job, lath_error *err) {
    const lath_option *known = option_of(optopt);
    if (known) return lath_job_set(job, known->name, known->value_name ? NULL : "", err);
    if (optopt && optopt != 'h') {
        snprintf(err->message, sizeof err->message, "unknown option -%c\n  lath %s --help lists them",
                 optopt > ' ' && optopt <= '~' ? optopt : '?', argv[0]);
        return LATH_USAGE;
    }
    char *name = argv[optind - 1] + strlen("--");
    name[strcspn(name, "=")] = '\0';
    return lath_job_set(job, name, NULL, err);
}

static lath_status take_input(const char *path, lath_job *job, cli_request *request, lath_error *err) {
    request->has_input = true;
    return lath_job_add_input(job, path, err);
}

static lath_status take_option(const lath_option *option, lath_job *job, cli_request *request,
                               lath_error *err) {
    request->is_quiet |= !strcmp(option->name, "quiet");
    request->writes_file |= !strcmp(option->name, "output") || !strcmp(option->name, "rejects");
    return lath_job_set(job, option->name, option->value_name ? optarg : NULL, err);
}

lath_status cli_read_arguments(int argc, char **argv, lath_job *job, cli_request *request, lath_error *err) {
    getopt_tables tables;
    fill_tables(&tables);
    lath_status status = LATH_OK;
    int code = 0;
    while (status == LATH_OK && (code = getopt_long(argc, argv, tables.letters, tables.longs, NULL)) != -1) {
        if (code == 'h') {
            request->wants_help = true;
            return LATH_OK;
        }
        const lath_option *option = option_of(code);
        if (code == INPUT) status = take_input(optarg, job, request, err);
        else if (code >= '0' && code <= '9')
            status = lath_job_set(job, "limit", optarg ? optarg - 1 : (char[]){(char)code, '\0'}, err);
        else if (option) status = take_option(option, job, request, err);
        else status = fail_option(argv, job, err);
    }
    for (int i = optind; status == LATH_OK && i < argc; i++) status = take_input(argv[i], job, request, err);
    return status;
}
