#include "query/short_decimal.h"

bool lath_short_decimal(double value, lath_i128 *billionths) {
    int64_t scaled;
    int places;
    bool fits = lath_scale_short_decimal(value, &scaled, &places);
    *billionths = lath_in_billionths(scaled, places);
    return fits;
}
