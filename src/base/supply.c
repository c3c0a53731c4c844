#include "base/supply.h"

#include "base/file.h"
#include <string.h>

lath_status lath_supply_read(const lath_supply *supply, uint64_t offset, void *out, size_t size,
                             lath_error *err) {
    if (!size) return LATH_OK;
    if (supply->fd >= 0) return lath_file_read_at(supply->fd, offset, out, size, err);
    int code = supply->read_at ? supply->read_at(supply->context, offset, out, size) : 0;
    if (code) return lath_fail(err, LATH_IO, "cannot read: %s", strerror(code));
    if (!supply->read_at) memcpy(out, (const char *)supply->context + offset, size);
    lath_file_count_bytes_read(size);
    return LATH_OK;
}
