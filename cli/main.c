/* The command: finds the job that the arguments describe, and turns its status into an exit code. */
#include "arguments.h"
#include "help.h"
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAULT, EXIT_USAGE };

static const cli_command *const commands[] = {&cli_convert, &cli_cat, &cli_head,  &cli_count, &cli_schema,
                                              &cli_stats,   &cli_agg, &cli_check, NULL};

static void print_note(void *context, const char *note) {
    (void)context;
    fprintf(stderr, "lath: note: %s\n", note);
}

static lath_status run_command(const cli_command *command, int argc, char **argv, lath_error *err) {
    lath_job *job = NULL;
    bool wants_help = false;
    lath_status status = lath_job_new(command->job, &job, err);
    if (status == LATH_OK) status = cli_read_arguments(argc, argv, job, &wants_help, err);
    if (status == LATH_OK && wants_help) cli_print_help(stdout, command);
    else if (status == LATH_OK) {
        lath_job_on_note(job, print_note, NULL);
        status = lath_job_run(job, err);
    }
    lath_job_free(job);
    return status;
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
    bool wants_help = !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help");
    if (wants_help && argc == 1) {
        cli_print_overview(stdout, commands);
        return LATH_OK;
    }
    const char *name = argv[wants_help];
    const cli_command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0) command++;
    if (!*command) return cli_fail_usage(err, "unknown command", name, "");
    if (!wants_help) return run_command(*command, argc, argv, err);
    cli_print_help(stdout, *command);
    return LATH_OK;
}

/* A file opened in the place of a closed standard stream would be sent that stream's notes. Each gets a
 * placeholder that fails as the closed one would. */
static void hold_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr, commands);
        return EXIT_USAGE;
    }
    hold_standard_streams();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    lath_error err;
    lath_status status = dispatch(argc - 1, argv + 1, &err);
    if (status == LATH_OK || status == LATH_CLOSED_PIPE) return EXIT_DONE;
    fprintf(stderr, "lath: %s\n", err.message);
    return status == LATH_USAGE ? EXIT_USAGE : EXIT_FAULT;
}
