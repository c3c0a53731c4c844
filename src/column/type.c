#include "column/type.h"

size_t lath_type_width(const lath_type *type) {
    static const uint8_t widths[LATH_TYPE_STRUCT + 1] = {
        [LATH_TYPE_INT8] = 1,        [LATH_TYPE_INT16] = 2,     [LATH_TYPE_INT32] = 4,
        [LATH_TYPE_INT64] = 8,       [LATH_TYPE_UINT8] = 1,     [LATH_TYPE_UINT16] = 2,
        [LATH_TYPE_UINT32] = 4,      [LATH_TYPE_UINT64] = 8,    [LATH_TYPE_FLOAT16] = 2,
        [LATH_TYPE_FLOAT32] = 4,     [LATH_TYPE_FLOAT64] = 8,   [LATH_TYPE_DECIMAL128] = 16,
        [LATH_TYPE_DECIMAL256] = 32, [LATH_TYPE_DATE] = 4,      [LATH_TYPE_TIME32] = 4,
        [LATH_TYPE_TIME64] = 8,      [LATH_TYPE_TIMESTAMP] = 8, [LATH_TYPE_DURATION] = 8,
    };
    return type->id == LATH_TYPE_FIXED_BINARY ? (size_t)type->fixed_size : widths[type->id];
}

int64_t lath_ticks_per_second(lath_time_unit unit) {
    static const int64_t ticks[] = {1, 1000, 1000000, 1000000000};
    return ticks[unit];
}
