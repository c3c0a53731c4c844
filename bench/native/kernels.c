/* Runs one kernel's race; bench/jobs/kernels.py lists the arguments. */
#include "race.h"

static const struct {
    const char *name;
    void (*hold)(const char *kind, size_t count);
} races[] = {
    {"delta-decode", race_delta_decode}, {"delta-encode", race_delta_encode},
    {"delta-design", race_delta_design}, {"bitmap", race_bitmap},
    {"decimal", race_decimal},
};

int main(int argc, char **argv) {
    require(argc == 4, "usage: bench_kernels RACE KIND COUNT");
    size_t count = strtoul(argv[3], NULL, 10), i = 0;
    require(count >= 1 && count <= MAX_VALUES, "COUNT is out of range");
    while (strcmp(argv[1], races[i].name) != 0) require(++i < LATH_COUNT_OF(races), "no such race");
    races[i].hold(argv[2], count);
    return EXIT_SUCCESS;
}
