/* Each prints a shell's completion script, made from the commands and the library's table of options. */
#ifndef LATH_CLI_COMPLETION_H
#define LATH_CLI_COMPLETION_H

void cli_print_bash_completion(void);
void cli_print_zsh_completion(void);
void cli_print_fish_completion(void);

#endif
