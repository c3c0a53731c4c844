/* Gets a source's rows to a sink with their final types, in as few passes as that allows:
 *
 *   types are final, or a preview will do      rows
 *   what the sink got can be taken back        rows on the sample's types, and again if those were wrong
 *   otherwise                                  a survey, then rows
 */
#ifndef LATH_PIPELINE_DELIVERY_H
#define LATH_PIPELINE_DELIVERY_H

#include "base/input.h"
#include "base/output.h"
#include "pipeline/pass.h"

struct lath_run;

/* Takes over two steps of a run that is spread over many machines, or that is one of its tasks. */
typedef struct lath_relay lath_relay;
struct lath_relay {
    lath_status (*open)(lath_relay *relay, struct lath_run *run, lath_error *err); /* the listed inputs */
    lath_status (*run_pass)(lath_relay *relay, const lath_pass *pass, lath_arena *arena, bool *again,
                            lath_error *err);
    const char *output; /* where the job's output will end up */
};

typedef struct lath_delivery {
    lath_source *source;
    lath_input *input;   /* that the source reads, or NULL */
    lath_output *output; /* that the sink writes before it finishes, or NULL */
    bool is_irrevocable; /* the sink has no output, but gives its rows away before it finishes */
    lath_scan_purpose purpose;
    const char *where; /* or NULL */
    uint64_t limit;    /* of rows, or UINT64_MAX */
    lath_crew *crew;
    lath_relay *relay; /* or NULL */
    lath_arena *arena; /* must outlive the source and the sink */

    /* Called anew for each pass, since a pass may change the schema. `open_sink` gets the chosen columns. */
    void *context;
    lath_status (*choose)(void *context, const lath_field *schema, lath_columns *out, lath_error *err);
    lath_status (*open_sink)(void *context, const lath_field *schema, lath_sink **out, lath_error *err);
    /* May be NULL. Before a survey, finds the faults of `open_sink` that do not depend on types. */
    lath_status (*check_sink)(void *context, const lath_field *schema, lath_error *err);
} lath_delivery;

/* On success the caller closes the finished sink. */
lath_status lath_deliver(const lath_delivery *delivery, lath_sink **finished, lath_error *err);

#endif
