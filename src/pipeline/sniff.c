#include "pipeline/sniff.h"

#include "base/path.h"
#include <string.h>
#include <sys/stat.h>

/* The magic alone would also match a header such as PARENT_ID, but text has no control bytes, while
 * Parquet's first page header, footer or length has one at once. */
static lath_status starts_as_parquet(lath_input *input, bool *is_parquet, lath_error *err) {
    uint8_t start[64];
    size_t size = 0;
    *is_parquet = false;
    LATH_TRY(lath_input_read(input, 0, sizeof start, start, &size, err));
    if (size < 4 || (memcmp(start, "PAR1", 4) != 0 && memcmp(start, "PARE", 4) != 0)) return LATH_OK;
    for (size_t i = 4; i < size; i++) *is_parquet |= start[i] == 0x00 || start[i] == 0x15;
    return LATH_OK;
}

static bool can_open_twice(lath_listed input) {
    struct stat file;
    if (input.supply)
        return input.supply->fd < 0 || (fstat(input.supply->fd, &file) == 0 && S_ISREG(file.st_mode));
    return !lath_path_is_standard(input.path) && stat(input.path, &file) == 0 && S_ISREG(file.st_mode);
}

lath_status lath_sniff_open(lath_listed file, const char *encoding, lath_input **out, bool *is_parquet,
                            lath_error *err) {
    bool looks_first = encoding && can_open_twice(file);
    LATH_TRY(lath_input_open_supply(file.path, file.supply, looks_first ? NULL : encoding, out, err));
    lath_status status = starts_as_parquet(*out, is_parquet, err);
    if (status == LATH_OK && (!looks_first || *is_parquet)) return LATH_OK;
    lath_input_close(*out);
    *out = NULL;
    return status == LATH_OK ? lath_input_open_supply(file.path, file.supply, encoding, out, err) : status;
}
