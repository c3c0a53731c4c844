/* The command: finds the job that the arguments describe, and turns its status into an exit code. */
#include "arguments.h"
#include "bar.h"
#include "completion.h"
#include "help.h"
#include "manual.h"
#include "signals.h"
#include "terminal.h"
#include <fcntl.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAULT, EXIT_USAGE };

static void say(const char *style, const char *label, const char *text) {
    flockfile(stderr);
    cli_bar_clear();
    fprintf(stderr, "%s%s%s %s\n", cli_style(stderr, style), label, cli_style(stderr, CLI_PLAIN), text);
    funlockfile(stderr);
}

static void on_note(void *context, const char *note) {
    (void)context;
    say(CLI_YELLOW, "lath: note:", note);
}

static bool on_progress(void *context, const lath_progress *progress) {
    (void)context;
    cli_bar_update(progress);
    return !cli_take_interruption();
}

static lath_status fail(lath_error *err, lath_status status, const char *message) {
    snprintf(err->message, sizeof err->message, "%s", message);
    return status;
}

static lath_status run_job(lath_job *job, const cli_request *request, lath_error *err) {
    if (!request->has_input && isatty(STDIN_FILENO))
        return fail(err, LATH_USAGE, "no input\n  name a file or a folder, or - to type the rows");
    cli_catch_signals(request->writes_file);
    if (!request->is_quiet) cli_bar_start();
    lath_job_on_note(job, on_note, NULL);
    lath_job_on_progress(job, on_progress, NULL);
    lath_status status = lath_job_run(job, err);
    cli_bar_clear();
    cli_end_if_interrupted();
    return status;
}

static lath_status run_command(const cli_command *command, int argc, char **argv, lath_error *err) {
    lath_job *job = NULL;
    cli_request request = {0};
    lath_status status = lath_job_new(command->job, &job, err);
    if (status == LATH_OK) status = cli_read_arguments(argc, argv, job, &request, err);
    if (status == LATH_OK && request.wants_help) cli_print_help(stdout, command);
    else if (status == LATH_OK) status = run_job(job, &request, err);
    lath_job_free(job);
    return status;
}

static lath_status generate(const char *what, lath_error *err) {
    if (!strcmp(what, "man")) cli_print_manual();
    else if (!strcmp(what, "bash")) cli_print_bash_completion();
    else if (!strcmp(what, "zsh")) cli_print_zsh_completion();
    else if (!strcmp(what, "fish")) cli_print_fish_completion();
    else return fail(err, LATH_USAGE, "--generate takes one of man, bash, zsh and fish");
    return LATH_OK;
}

/* `argv` starts at the word after "lath". */
static lath_status dispatch(int argc, char **argv, lath_error *err) {
    const char *instruction_set = NULL;
    lath_status status = lath_instruction_set(&instruction_set, err);
    if (status != LATH_OK) return status;
    if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "-V")) {
        printf("lath %s (%s)\n", lath_version(), instruction_set);
        return LATH_OK;
    }
    if (!strcmp(argv[0], "--generate")) return generate(argc == 2 ? argv[1] : "", err);
    bool wants_help = !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help");
    if (wants_help && argc == 1) {
        cli_print_overview(stdout);
        return LATH_OK;
    }
    const char *name = argv[wants_help];
    if (name[0] == '-' || strpbrk(name, "./"))
        return fail(err, LATH_USAGE,
                    "a command must come first, as in lath head FILE\n  lath --help lists them");
    const cli_command *command = NULL;
    status = cli_find_command(name, &command, err);
    if (status != LATH_OK) return status;
    if (!wants_help) return run_command(command, argc, argv, err);
    cli_print_help(stdout, command);
    return LATH_OK;
}

/* A file opened in the place of a closed standard stream would be sent that stream's notes. Each gets a
 * placeholder that fails as the closed one would. */
static void hold_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Each of many small files needs the same buffers, whose pages would else be given back and faulted anew. */
static void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

int main(int argc, char **argv) {
    keep_freed_memory();
    if (argc < 2) {
        cli_print_overview(stderr);
        return EXIT_USAGE;
    }
    hold_standard_streams();
    lath_error err;
    lath_status status = dispatch(argc - 1, argv + 1, &err);
    if (status == LATH_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = fail(&err, LATH_IO, "standard output: cannot write");
    if (status == LATH_OK || status == LATH_CLOSED_PIPE) return EXIT_DONE;
    say(CLI_RED, "lath:", err.message);
    return status == LATH_USAGE ? EXIT_USAGE : EXIT_FAULT;
}
