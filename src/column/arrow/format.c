#include "column/arrow/format.h"

#include "base/ascii.h"
#include <stdio.h>

/* How each format starts. A unit, or numbers, may follow. */
static const struct {
    char start[4];
    uint8_t id, layout;
} formats[] = {
#define OWN(start, id)                                                                                       \
    { start, LATH_TYPE_##id, LATH_LAYOUT_OWN }
#define OTHER(start, id, layout)                                                                             \
    { start, LATH_TYPE_##id, LATH_LAYOUT_##layout }
    // clang-format off
    OWN("n", NULL), OWN("b", BOOL), OWN("e", FLOAT16), OWN("f", FLOAT32), OWN("g", FLOAT64),
    OWN("c", INT8), OWN("s", INT16), OWN("i", INT32), OWN("l", INT64),
    OWN("C", UINT8), OWN("S", UINT16), OWN("I", UINT32), OWN("L", UINT64),
    OWN("d:", DECIMAL128), OWN("d:", DECIMAL256),
    OWN("tdD", DATE), OTHER("tdm", DATE, DATE64),
    OWN("tt", TIME32), OWN("tt", TIME64), OWN("ts", TIMESTAMP), OWN("tD", DURATION),
    OWN("u", STRING), OTHER("U", STRING, LARGE), OTHER("vu", STRING, VIEW),
    OWN("z", BINARY), OTHER("Z", BINARY, LARGE), OTHER("vz", BINARY, VIEW), OWN("w:", FIXED_BINARY),
    OWN("+l", LIST), OTHER("+L", LIST, LARGE), OTHER("+w:", LIST, FIXED),
    OTHER("+vl", LIST, VIEW), OTHER("+vL", LIST, LARGE_VIEW),
    OWN("+m", MAP), OWN("+s", STRUCT), OTHER("+r", NULL, RUNS),
    // clang-format on
};

static const char units[] = "smun";

static bool take_unit(const char **text, lath_type *type) {
    const char *unit = **text ? strchr(units, *(*text)++) : NULL;
    if (unit) type->unit = (lath_time_unit)(unit - units);
    return unit;
}

static bool take_number(const char **text, int32_t *out) {
    uint64_t number = 0;
    bool found = lath_ascii_take_count(text, &number) && number <= INT32_MAX;
    *out = (int32_t)number;
    return found;
}

static bool take_decimal(const char **text, lath_arrow_format *out) {
    lath_type *type = &out->type;
    int32_t bits = 128;
    if (!take_number(text, &type->precision) || !lath_ascii_take(text, ",") ||
        !take_number(text, &type->scale))
        return false;
    if (lath_ascii_take(text, ",") && !take_number(text, &bits)) return false;
    if (bits == 256) type->id = LATH_TYPE_DECIMAL256;
    else if (bits == 32 || bits == 64) out->layout = LATH_LAYOUT_NARROW;
    else if (bits != 128) return false;
    out->size = (size_t)bits / 8;
    return type->precision &&
           type->precision <= (bits == 256 ? LATH_MAX_DECIMAL_DIGITS : LATH_MAX_DECIMAL128_DIGITS) &&
           type->scale <= type->precision;
}

static bool parse_rest(const char *text, lath_arrow_format *out) {
    lath_type *type = &out->type;
    int32_t size = 0;
    switch (type->id) {
    case LATH_TYPE_DECIMAL128: return take_decimal(&text, out) && !*text;
    case LATH_TYPE_FIXED_BINARY: return take_number(&text, &type->fixed_size) && type->fixed_size && !*text;
    case LATH_TYPE_DURATION: return take_unit(&text, type) && !*text;
    case LATH_TYPE_TIME32:
        if (!take_unit(&text, type)) return false;
        if (type->unit >= LATH_MICROSECONDS) type->id = LATH_TYPE_TIME64;
        return !*text;
    case LATH_TYPE_TIMESTAMP:
        if (!take_unit(&text, type) || !lath_ascii_take(&text, ":")) return false;
        type->time_zone = *text ? text : NULL;
        return true;
    default:
        if (out->layout == LATH_LAYOUT_FIXED && !take_number(&text, &size)) return false;
        out->size = (size_t)size;
        return !*text;
    }
}

bool lath_arrow_format_parse(const char *text, lath_arrow_format *out) {
    for (size_t i = 0; i < LATH_COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].start);
        if (strncmp(text, formats[i].start, length) != 0) continue;
        *out = (lath_arrow_format){.type.id = formats[i].id, .layout = formats[i].layout};
        return parse_rest(text + length, out);
    }
    return false;
}

const char *lath_arrow_format_of(const lath_type *type, lath_arena *arena) {
    size_t i = 0;
    while (formats[i].id != type->id) i++;
    const char *start = formats[i].start, *zone = type->time_zone ? type->time_zone : "";
    size_t room = 32 + strlen(zone);
    char *out = lath_arena_alloc(arena, room, 1);
    if (!out) return NULL;
    switch (type->id) {
    case LATH_TYPE_DECIMAL128:
    case LATH_TYPE_DECIMAL256:
        (void)snprintf(out, room, "%s%d,%d%s", start, type->precision, type->scale,
                       type->id == LATH_TYPE_DECIMAL256 ? ",256" : "");
        return out;
    case LATH_TYPE_FIXED_BINARY: (void)snprintf(out, room, "%s%d", start, type->fixed_size); return out;
    case LATH_TYPE_TIMESTAMP:
        (void)snprintf(out, room, "%s%c:%s", start, units[type->unit], zone);
        return out;
    case LATH_TYPE_TIME32:
    case LATH_TYPE_TIME64:
    case LATH_TYPE_DURATION: (void)snprintf(out, room, "%s%c", start, units[type->unit]); return out;
    default: return start;
    }
}
