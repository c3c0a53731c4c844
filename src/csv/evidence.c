#include "csv/evidence.h"

#include "base/utf8.h"
#include "text/cursor.h"

static const lath_type string_type = {.id = LATH_TYPE_STRING};

const char lath_csv_short_year_problem[] = "has a two-digit year, so its century is unknown";

static bool has_all(uint32_t seen, uint32_t bits) { return (seen & bits) == bits; }
static bool has_several(uint32_t bits) { return bits & (bits - 1); }

static lath_csv_reading misfit(const char *problem) {
    return (lath_csv_reading){LATH_MISFIT, string_type, .problem = problem};
}

static lath_csv_reading fit(lath_type type) {
    return (lath_csv_reading){LATH_ALL_FIT, type, .problem = NULL};
}

static void doubt(lath_csv_reading *reading, const char *problem) {
    reading->verdict = LATH_IN_DOUBT;
    reading->problem = problem;
}

char lath_csv_settled_mark(const lath_csv_evidence *evidence) {
    if (evidence->reading.verdict == LATH_MISFIT) return 0;
    if (evidence->seen & LATH_SEEN_DECIMAL_POINT) return '.';
    return evidence->seen & LATH_SEEN_DECIMAL_COMMA ? ',' : 0;
}

/* The type is left to the caller. */
static lath_csv_reading judge_decimal_mark(uint32_t seen, const lath_csv_rules *rules) {
    if (has_all(seen, LATH_SEEN_DECIMAL_POINT | LATH_SEEN_DECIMAL_COMMA))
        return misfit("has another decimal mark than the values before it");
    if (seen & LATH_SEEN_DECIMAL_COMMA && rules->delimiter == ',' && !rules->stated.decimal_mark)
        return misfit("has a decimal comma in a file separated by commas; to read it, pass --decimal ,");

    lath_csv_reading reading = fit(string_type);
    char *mark = &reading.spelling.decimal_mark;
    static const char two_ways[] =
        "may be a fraction or have thousands; to settle it, pass --decimal . or --decimal ,";
    if (rules->stated.decimal_mark) *mark = rules->stated.decimal_mark;
    else if (seen & LATH_SEEN_DECIMAL_POINT) *mark = '.';
    else if (seen & LATH_SEEN_DECIMAL_COMMA) *mark = ',';
    else if (seen & LATH_SEEN_OPEN_COMMA) doubt(&reading, two_ways);
    else if (seen & LATH_SEEN_OPEN_POINT) {
        if (rules->file_marks == LATH_SEEN_DECIMAL_COMMA) *mark = ',';
        else if (rules->file_marks ? rules->file_marks == LATH_SEEN_DECIMAL_POINT : rules->delimiter != ';')
            *mark = '.';
        else doubt(&reading, two_ways);
    }
    if (seen & LATH_SEEN_ADDRESS && *mark != ',') {
        *mark = 0;
        doubt(&reading, "may be an address; to read it as a number, pass --decimal ,");
    }
    return reading;
}

static lath_csv_reading judge_number_type(const lath_csv_evidence *e, bool has_fraction, uint32_t places) {
    bool needs_float = e->seen & (LATH_SEEN_NON_FINITE | LATH_SEEN_EXPONENT | LATH_SEEN_BARE_EXPONENT);
    if (!has_fraction && !needs_float && !(e->seen & LATH_SEEN_BEYOND_INT64))
        return fit((lath_type){.id = LATH_TYPE_INT64});
    if (!(e->seen & (LATH_SEEN_BEYOND_DOUBLE | LATH_SEEN_LOST_DIGITS)))
        return fit((lath_type){.id = LATH_TYPE_FLOAT64});

    bool is_short = e->whole_digits + places <= LATH_MAX_DECIMAL128_DIGITS;
    if (is_short && !needs_float)
        return fit((lath_type){
            .id = LATH_TYPE_DECIMAL128, .precision = LATH_MAX_DECIMAL128_DIGITS, .scale = (int32_t)places});
    static const char no_exact_type[] =
        "leaves no type that keeps every digit; to round, pass --type COL=float64";
    if (e->seen & LATH_SEEN_BEYOND_DOUBLE) return misfit(no_exact_type);
    /* Exponents or very long fractions show that the values were floats to begin with. NaN does not. */
    lath_csv_reading reading = fit((lath_type){.id = LATH_TYPE_FLOAT64});
    if (is_short && !(e->seen & (LATH_SEEN_EXPONENT | LATH_SEEN_BARE_EXPONENT)))
        doubt(&reading, no_exact_type);
    return reading;
}

static lath_csv_reading judge_numbers(const lath_csv_evidence *e, const lath_csv_rules *rules) {
    lath_csv_reading marks = judge_decimal_mark(e->seen, rules);
    if (marks.verdict != LATH_ALL_FIT) return marks;
    bool has_open_fraction =
        e->seen & (marks.spelling.decimal_mark == ',' ? LATH_SEEN_OPEN_COMMA : LATH_SEEN_OPEN_POINT);
    bool has_fraction = has_open_fraction || e->seen & LATH_SEEN_FRACTION;
    lath_csv_reading reading =
        judge_number_type(e, has_fraction, LATH_MAX(e->places, has_open_fraction ? 3U : 0U));
    if (reading.verdict == LATH_MISFIT) return reading;

    if (e->seen & LATH_SEEN_BARE_EXPONENT && !has_fraction &&
        !(e->seen & (LATH_SEEN_EXPONENT | LATH_SEEN_NON_FINITE)))
        doubt(&reading, "may be a code; to read it as a number, pass --type COL=float64");
    if (e->seen & LATH_SEEN_CODE_GROUPS && !has_fraction && !marks.spelling.decimal_mark)
        doubt(&reading, "may be a code; to read it as a number, pass --decimal . or --decimal ,");
    if (reading.verdict == LATH_IN_DOUBT) reading.type = string_type;
    else reading.spelling = marks.spelling;
    return reading;
}

/* The type is left to the caller. */
static lath_csv_reading judge_date_order(uint32_t seen, const lath_csv_rules *rules) {
    lath_csv_reading reading = fit(string_type);
    lath_date_order *order = &reading.spelling.date_order;
    if (!(seen & LATH_SEEN_NUMERIC_DATE)) return reading;
    if (rules->stated.date_order) *order = rules->stated.date_order;
    else if (has_all(seen, LATH_SEEN_DAY_FIRST | LATH_SEEN_MONTH_FIRST))
        return misfit("has day and month in another order than the dates before it");
    /* 13.02.2024 says nothing about 01/02/2024. */
    else if (has_several(seen & LATH_SEEN_NUMERIC_DATE))
        return misfit(
            "is written unlike the dates before it; if all have one order, pass --date-order dmy or mdy");
    else if (seen & LATH_SEEN_DAY_FIRST) *order = LATH_DAY_FIRST;
    else if (seen & LATH_SEEN_MONTH_FIRST) *order = LATH_MONTH_FIRST;
    else {
        *order = rules->order_hint ? rules->order_hint : LATH_DAY_FIRST;
        doubt(&reading, "may have the day or the month first; to settle it, pass --date-order dmy or mdy");
    }
    return reading;
}

static lath_time_unit unit_for(uint32_t seen) {
    return seen & LATH_SEEN_NANOSECONDS ? LATH_NANOSECONDS : LATH_MICROSECONDS;
}

static lath_csv_reading judge_dates(uint32_t seen, const lath_csv_rules *rules) {
    if (seen & LATH_SEEN_SHORT_YEAR) return misfit(lath_csv_short_year_problem);
    if (has_all(seen, LATH_SEEN_OFFSET | LATH_SEEN_NO_OFFSET))
        return misfit("mixes times with and without an offset from UTC");
    if (has_all(seen, LATH_SEEN_NANOSECONDS | LATH_SEEN_FAR_DATE))
        return misfit("mixes nanoseconds with years outside 1678 to 2261");
    lath_csv_reading reading = judge_date_order(seen, rules);
    if (reading.verdict == LATH_MISFIT) return reading;
    reading.type = (lath_type){.id = LATH_TYPE_DATE};
    if (seen & LATH_SEEN_CLOCK)
        reading.type = (lath_type){.id = LATH_TYPE_TIMESTAMP,
                                   .unit = unit_for(seen),
                                   .time_zone = seen & LATH_SEEN_OFFSET ? "UTC" : NULL};
    return reading;
}

static lath_csv_reading judge_stated(uint32_t seen, const lath_csv_rules *rules) {
    lath_csv_reading reading =
        seen & LATH_SEEN_NUMBER ? judge_decimal_mark(seen, rules) : judge_date_order(seen, rules);
    /* Assuming the usual mark spares a second pass where the first fraction comes late. */
    bool is_fractional =
        rules->stated_type->id >= LATH_TYPE_FLOAT16 && rules->stated_type->id <= LATH_TYPE_DECIMAL256;
    if (is_fractional && !reading.spelling.decimal_mark)
        reading.spelling.decimal_mark = (char)(rules->stated.decimal_mark ? rules->stated.decimal_mark : '.');
    reading.type = *rules->stated_type;
    return reading;
}

static lath_csv_reading judge(const lath_csv_evidence *e, const lath_csv_rules *rules) {
    if (rules->stated_type) return judge_stated(e->seen, rules);
    uint32_t kinds = e->seen & LATH_SEEN_KINDS;
    if (e->seen & LATH_SEEN_TEXT || has_several(kinds))
        return misfit("is unlike the other values; if it means no value, pass it to --null");
    if (e->seen & LATH_SEEN_CODE)
        return misfit("is written like a code; to read it as a number, pass --type COL=int64 or COL=float64");
    if (kinds == LATH_SEEN_BOOL) return fit((lath_type){.id = LATH_TYPE_BOOL});
    if (kinds == LATH_SEEN_NUMBER) return judge_numbers(e, rules);
    if (kinds == LATH_SEEN_TIME) return fit((lath_type){.id = LATH_TYPE_TIME64, .unit = unit_for(e->seen)});
    if (kinds == LATH_SEEN_DATE) return judge_dates(e->seen, rules);
    return (lath_csv_reading){LATH_NO_VALUES, string_type, .problem = NULL};
}

bool lath_csv_same_reading(const lath_csv_reading *a, const lath_csv_reading *b) {
    return a->type.id == b->type.id && a->type.unit == b->type.unit && a->type.scale == b->type.scale &&
           !a->type.time_zone == !b->type.time_zone && a->spelling.date_order == b->spelling.date_order &&
           a->spelling.decimal_mark == b->spelling.decimal_mark;
}

bool lath_csv_judge(lath_csv_evidence *evidence, const lath_csv_rules *rules) {
    if (evidence->reading.verdict == LATH_MISFIT) return false;
    lath_csv_reading before = evidence->reading;
    evidence->reading = judge(evidence, rules);
    return before.problem != evidence->reading.problem || !lath_csv_same_reading(&before, &evidence->reading);
}

/* Only common ones, since any three capitals would take in "RFC 4180" and "INV-17". */
static bool take_currency_code(lath_cursor *c) {
    static const char codes[] =
        "AED ARS AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR "
        "NGN NOK NZD PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR ";
    for (const char *code = codes; *code && c->end - c->at >= 3; code += 4) {
        if (memcmp(c->at, code, 3) != 0) continue;
        c->at += 3;
        return true;
    }
    return false;
}

bool lath_csv_is_marked_amount(lath_bytes text) {
    static const char marks[][4] = {"$", "€", "£", "¥", "₹", "%", "-", "+", "(", ")", " ", "\u00A0"};
    lath_cursor c = lath_cursor_on(text);
    size_t numbers = 0, other_marks = 0;
    while (c.at < c.end) {
        if (lath_take_digits(&c)) {
            while (lath_take_byte(&c, '.') || lath_take_byte(&c, ',')) lath_take_digits(&c);
            numbers++;
            continue;
        }
        if (take_currency_code(&c)) {
            other_marks++;
            continue;
        }
        size_t i = 0;
        while (i < LATH_COUNT_OF(marks) && !lath_take_word(&c, marks[i])) i++;
        if (i == LATH_COUNT_OF(marks)) return false;
        other_marks += *marks[i] != '+' && *marks[i] != ' ';
    }
    return numbers == 1 && other_marks;
}

static void tally_word(lath_csv_evidence *e, lath_bytes word) {
    if (!lath_csv_has_one_filler(e)) return;
    uint32_t hash = 0;
    for (size_t i = 0; i < word.size; i++) hash = 31 * hash + (word.data[i] | 0x20);
    e->word_ones |= hash;
    e->word_zeros |= ~hash;
}

void lath_csv_tally(lath_csv_evidence *e, const lath_csv_value *value, uint64_t weight) {
    enum { MARGIN = 32, ENOUGH = 1000 };
    if (value->seen & (LATH_SEEN_TEXT | LATH_SEEN_CODE)) {
        e->text_cells += weight;
        if (value->seen & LATH_SEEN_TEXT && lath_csv_is_marked_amount(value->text)) e->amount_cells += weight;
        else tally_word(e, value->text);
    } else if (value->seen != LATH_SEEN_NULL_WORD) e->typed_cells += weight;
    bool is_plain_text = e->text_cells > e->typed_cells + MARGIN && !lath_csv_has_one_filler(e);
    e->is_settled_text |=
        e->reading.verdict == LATH_MISFIT && (is_plain_text || e->text_cells + e->typed_cells > ENOUGH);
}

bool lath_csv_add_value(lath_csv_evidence *e, const lath_csv_value *value, const lath_csv_rules *rules) {
    lath_csv_tally(e, value, 1);

    size_t whole_digits = e->whole_digits, places = e->places;
    if (value->seen & LATH_SEEN_NUMBER && !value->number.has_exponent) {
        /* The places after an open mark count once it is settled. */
        bool is_open = value->seen & (LATH_SEEN_OPEN_POINT | LATH_SEEN_OPEN_COMMA);
        whole_digits = LATH_MAX(whole_digits, is_open ? LATH_CSV_OPEN_DIGITS : value->number.whole_digits);
        places = LATH_MAX(places, is_open ? 0 : value->number.places);
    }
    if (has_all(e->seen, value->seen) && whole_digits == e->whole_digits && places == e->places) return false;
    e->seen |= value->seen;
    e->whole_digits = (uint32_t)whole_digits;
    e->places = (uint32_t)places;
    return lath_csv_judge(e, rules);
}

void lath_csv_set_witness(lath_csv_evidence *evidence, lath_bytes text, uint64_t line) {
    lath_csv_witness *witness = &evidence->witness;
    *witness = (lath_csv_witness){.exists = true, .line = line, .problem = evidence->reading.problem};
    size_t size = text.size;
    if (size > sizeof witness->text) {
        size = sizeof witness->text - 3;
        while (lath_utf8_continues(text.data[size])) size--;
        memset(witness->text + size, '.', 3);
        witness->size = 3;
    }
    memcpy(witness->text, text.data, size);
    witness->size += (uint8_t)size;
}

bool lath_csv_merge(lath_csv_evidence *e, const lath_csv_evidence *later, uint64_t first_line,
                    const lath_csv_rules *rules) {
    e->seen |= later->seen;
    e->whole_digits = LATH_MAX(e->whole_digits, later->whole_digits);
    e->places = LATH_MAX(e->places, later->places);
    e->typed_cells += later->typed_cells;
    e->text_cells += later->text_cells;
    e->amount_cells += later->amount_cells;
    e->word_ones |= later->word_ones;
    e->word_zeros |= later->word_zeros;
    e->is_settled_text |= later->is_settled_text;
    bool changed = lath_csv_judge(e, rules);
    if (!changed || !later->witness.exists || lath_csv_has_witness(e)) return changed;
    e->witness = later->witness;
    e->witness.line += first_line;
    if (later->reading.verdict != LATH_MISFIT) e->witness.problem = e->reading.problem;
    return true;
}
