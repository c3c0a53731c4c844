#include "pipeline/sniff.h"

#include "base/file.h"
#include "base/path.h"
#include <string.h>
#include <sys/stat.h>

/* The magic alone would also match a header such as PARENT_ID, but text has no control bytes, while
 * Parquet's first page header, footer or length has one at once. */
static bool starts_as_parquet(const uint8_t *start, size_t size) {
    return size >= 4 && (memcmp(start, "PAR1", 4) == 0 || memcmp(start, "PARE", 4) == 0) &&
           (memchr(start + 4, 0x00, size - 4) || memchr(start + 4, 0x15, size - 4));
}

/* What people give lath by mistake, and which would else get advice on CSV. */
static lath_status refuse_other_formats(const uint8_t *start, size_t size, const lath_job *job,
                                        lath_error *err) {
    static const struct {
        size_t at;
        const char *magic, *name, *remedy;
    } formats[] = {
        {0, "PK\3\4", "a zip archive or an Excel workbook", "unpack it, or save it as CSV"},
        {0, "\xd0\xcf\x11\xe0", "an Excel workbook or another Office file", "save it as CSV"},
        {4, "1AY&SY", "compressed with bzip2", "pipe it through bzip2 -dc"},
        {0, "\3757zXZ", "compressed with xz", "pipe it through xz -dc"},
    };
    for (size_t i = 0; i < LATH_COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].magic);
        if (size >= formats[i].at + length && memcmp(start + formats[i].at, formats[i].magic, length) == 0)
            return lath_fail(err, LATH_UNSUPPORTED, "is %s, which lath does not read\n  %s", formats[i].name,
                             formats[i].remedy);
    }
    bool is_json = size >= 3 && (memcmp(start, "{\"", 2) == 0 || memcmp(start, "[{\"", 3) == 0);
    if (!is_json || job->csv.delimiter) return LATH_OK;
    return lath_fail(err, LATH_UNSUPPORTED,
                     "starts like JSON, which lath does not read\n  if it is CSV, pass its --delimiter");
}

static lath_status sniff(lath_input *input, const lath_job *job, bool *is_parquet, lath_error *err) {
    uint8_t start[64];
    size_t size = 0;
    LATH_TRY(lath_input_read(input, 0, sizeof start, start, &size, err));
    *is_parquet = starts_as_parquet(start, size);
    if (*is_parquet) return LATH_OK;
    return lath_blame(lath_input_name(input), refuse_other_formats(start, size, job, err), err);
}

static bool can_open_twice(lath_listed input) {
    struct stat file;
    if (input.supply)
        return input.supply->fd < 0 || (fstat(input.supply->fd, &file) == 0 && S_ISREG(file.st_mode));
    return !lath_path_is_standard(input.path) && stat(input.path, &file) == 0 && S_ISREG(file.st_mode);
}

lath_status lath_sniff_open(lath_listed file, const lath_job *job, lath_input **out, bool *is_parquet,
                            lath_error *err) {
    const char *encoding = job->encoding;
    bool looks_first = encoding && can_open_twice(file);
    LATH_TRY(lath_input_open_supply(file.path, file.supply, looks_first ? NULL : encoding, out, err));
    lath_status status = sniff(*out, job, is_parquet, err);
    if (status == LATH_OK && (!looks_first || *is_parquet)) return LATH_OK;
    lath_input_close(*out);
    *out = NULL;
    return status == LATH_OK ? lath_input_open_supply(file.path, file.supply, encoding, out, err) : status;
}
