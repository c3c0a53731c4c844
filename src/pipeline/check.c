/* check: reads every value, and keeps none. */
#include "pipeline/commands.h"

lath_status lath_run_check(lath_run *run, lath_error *err) {
    /* A survey of Parquet need not decode anything. */
    if (run->origin.is_csv) return lath_run_survey(run, err);
    lath_delivery delivery = lath_run_delivery(run);
    lath_sink *none = NULL;
    return lath_deliver(&delivery, &none, err);
}
