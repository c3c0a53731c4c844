/* convert, cat and head: rows from a source to the destination. */
#include "pipeline/commands.h"
#include "pipeline/dataset/dataset.h"

static lath_status open_sink(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    lath_run *run = context;
    return lath_destination_sink(&run->destination, schema, run->crew, out, err);
}

static lath_status check_sink(void *run, const lath_field *schema, lath_error *err) {
    return lath_destination_check(&((lath_run *)run)->destination, schema, err);
}

lath_status lath_run_deliver(lath_delivery delivery, lath_error *err) {
    delivery.check_sink = check_sink;
    lath_sink *sink = NULL;
    LATH_TRY(lath_deliver(&delivery, &sink, err));
    sink->ops->close(sink);
    return LATH_OK;
}

static lath_status copy_rows(lath_run *run, lath_delivery delivery, lath_error *err) {
    delivery.output = run->destination.output;
    delivery.is_irrevocable = run->destination.outlet && run->destination.outlet->is_irrevocable;
    delivery.limit = run->job->limit;
    delivery.open_sink = open_sink;
    return lath_run_deliver(delivery, err);
}

/* Whether the first rows can be shown as they are spelled, without reading the rest. The other formats
 * write a cell by its type, a filter compares by type, and a file of rejects must cover the whole input. */
static bool is_preview(const lath_run *run) {
    const lath_job *job = run->job;
    lath_format format = run->destination.format;
    bool is_csv = run->origin.is_dataset ? lath_dataset_can_preview(run->origin.source) : run->origin.is_csv;
    return is_csv && job->limit != LATH_NO_LIMIT && job->command != LATH_COMMAND_CONVERT &&
           !job->rejects_file && !job->where &&
           (format == LATH_FORMAT_TABLE || format == LATH_FORMAT_CSV || format == LATH_FORMAT_TSV);
}

lath_status lath_run_copy(lath_run *run, lath_error *err) {
    lath_delivery delivery = lath_run_delivery(run);
    if (is_preview(run)) {
        delivery.purpose = LATH_SCAN_PREVIEW;
        run->destination.types_are_provisional = delivery.source->provisional;
    }
    return copy_rows(run, delivery, err);
}

lath_status lath_run_write_result(lath_run *run, lath_source *result, lath_error *err) {
    lath_delivery delivery = lath_run_delivery(run);
    delivery.source = result;
    delivery.input = NULL;
    delivery.where = NULL;
    delivery.relay = NULL;
    return copy_rows(run, delivery, err);
}
