#include "query/key_part.h"

#include "base/ascii.h"
#include "column/names.h"
#include "column/select.h"
#include "column/type_name.h"
#include "query/where_tokens.h"

static const char *name_of(lath_key_part part) {
    static const char *const names[LATH_PART_COUNT] = {"utc_",     "utc_year",    "utc_month", "utc_day",
                                                       "utc_hour", "utc_weekday", "utc_date"};
    return names[part.of_date] + (part.in_utc ? 0 : strlen("utc_"));
}

static lath_status find_column(lath_finder *finder, const char *text, lath_arena *arena, size_t *column,
                               lath_error *err) {
    lath_token token;
    if (*text == '"' && lath_find_exact(finder, text, SIZE_MAX) == SIZE_MAX &&
        lath_token_read(text, &token, err) == LATH_OK && !*token.end)
        text = lath_token_value(token, arena);
    return text ? lath_find_item(finder, text, column, err) : lath_fail_memory(err);
}

lath_status lath_key_find(lath_finder *finder, const char *text, lath_arena *arena, size_t *column,
                          lath_key_part *part, lath_error *err) {
    *part = (lath_key_part){LATH_PART_NONE, false};
    lath_status as_column = find_column(finder, text, arena, column, err);
    size_t size = strlen(text), opening = strcspn(text, "(");
    if (as_column != LATH_USAGE || opening == size || text[size - 1] != ')') return as_column;
    char *name = lath_arena_text(arena, text, size - 1);
    if (!name) return lath_fail_memory(err);
    name[opening] = '\0';
    part->in_utc = lath_ascii_starts(name, opening, "utc_");
    for (part->of_date = LATH_PART_YEAR; part->of_date < LATH_PART_COUNT; part->of_date++)
        if (lath_ascii_same(name, name_of(*part)))
            return find_column(finder, name + opening + 1, arena, column, err);
    lath_error unknown = *err;
    return lath_fail(err, LATH_USAGE,
                     "%s\n  the parts of a date are year, month, day, hour, weekday and date",
                     unknown.message);
}

static bool has_part(lath_type_id id, lath_date_part part) {
    if (id == LATH_TYPE_TIME32 || id == LATH_TYPE_TIME64) return part == LATH_PART_HOUR;
    if (id == LATH_TYPE_DATE) return part != LATH_PART_HOUR;
    return id == LATH_TYPE_TIMESTAMP || id == LATH_TYPE_NULL;
}

/* How many seconds a zone such as +01:00 is ahead of UTC. 0 for any zone that is not written so. */
static int64_t fixed_offset(const char *zone) {
    uint64_t hours = 0, minutes = 0;
    if (!zone || strlen(zone) != strlen("+01:00") || (*zone != '+' && *zone != '-') || zone[3] != ':')
        return 0;
    const char *at = zone + 1;
    if (!lath_ascii_take_count(&at, &hours) || *at++ != ':' || !lath_ascii_take_count(&at, &minutes) || *at)
        return 0;
    return (int64_t)(hours * 3600 + minutes * 60) * (*zone == '-' ? -1 : 1);
}

lath_status lath_key_part_field(const lath_field *whole, lath_key_part part, lath_arena *arena,
                                lath_field *out, lath_error *err) {
    if (!has_part(whole->type.id, part.of_date) || (part.in_utc && !whole->type.time_zone))
        return lath_fail_type(whole, name_of(part), err);
    if (!part.in_utc && lath_type_has_local_zone(&whole->type) && !fixed_offset(whole->type.time_zone))
        return lath_fail(err, LATH_USAGE,
                         "column \"%s\" has the time zone %s, whose local %s lath cannot tell\n"
                         "  utc_%s(...) gives that in UTC",
                         lath_excerpt_of(whole->name).text, lath_excerpt_of(whole->type.time_zone).text,
                         name_of(part), name_of(part));
    const char *name = lath_join_names(arena, name_of(part), "_", whole->name);
    if (!name) return lath_fail_memory(err);
    *out = (lath_field){.name = name,
                        .type.id = part.of_date == LATH_PART_DATE ? LATH_TYPE_DATE : LATH_TYPE_INT64,
                        .nullable = whole->nullable};
    return LATH_OK;
}

static lath_status fail_too_far(const lath_field *whole, lath_error *err) {
    return lath_fail(err, LATH_UNSUPPORTED, "column \"%s\" has a time beyond the range of dates",
                     lath_excerpt_of(whole->name).text);
}

/* Makes `*ticks` those of the clocks in the column's zone. */
static lath_status shift_to_zone(const lath_field *whole, const lath_column *column, lath_buffer *room,
                                 const int64_t **ticks, lath_error *err) {
    int64_t offset = fixed_offset(whole->type.time_zone);
    if (!offset) return LATH_OK;
    offset *= lath_ticks_per_second(whole->type.unit);
    int64_t *local = lath_scratch_array(room, column->length, sizeof *local, err);
    if (!local) return LATH_NO_MEMORY;
    for (size_t row = 0; row < column->length; row++)
        if (__builtin_add_overflow((*ticks)[row], offset, &local[row]) && lath_column_is_valid(column, row))
            return fail_too_far(whole, err);
    *ticks = local;
    return LATH_OK;
}

/* In place. Only a timestamp in seconds or milliseconds can be too far away. */
static lath_status narrow_dates(const lath_field *whole, const lath_column *column, void *days,
                                lath_error *err) {
    for (size_t row = 0; row < column->length; row++) {
        int64_t day = (int64_t)lath_load64((uint8_t *)days + row * sizeof(int64_t));
        if (LATH_UNLIKELY(day != (int32_t)day) && lath_column_is_valid(column, row))
            return fail_too_far(whole, err);
        lath_store32((uint8_t *)days + row * sizeof(int32_t), (uint32_t)day);
    }
    return LATH_OK;
}

lath_status lath_key_part_take(const lath_field *whole, lath_key_part part, const lath_column *column,
                               lath_query_scratch *scratch, lath_buffer *values, lath_column *out,
                               lath_error *err) {
    int64_t *parts = lath_scratch_array(values, column->length, sizeof *parts, err);
    if (!parts) return LATH_NO_MEMORY;
    *out = (lath_column){.length = column->length,
                         .null_count = column->null_count,
                         .validity = column->validity,
                         .values = parts};
    if (column->null_count == column->length) return LATH_OK;
    lath_ordered ticks;
    LATH_TRY(lath_ordered_read(whole, column, (lath_row_set){NULL, column->length}, scratch, &ticks, err));
    if (!part.in_utc) LATH_TRY(shift_to_zone(whole, column, &scratch->converted, &ticks.words, err));
    int64_t per_day =
        whole->type.id == LATH_TYPE_DATE ? 1 : LATH_SECONDS_PER_DAY * lath_ticks_per_second(whole->type.unit);
    lath_date_parts()->take(part.of_date, ticks.words, column->length, per_day, parts);
    return part.of_date == LATH_PART_DATE ? narrow_dates(whole, column, parts, err) : LATH_OK;
}
