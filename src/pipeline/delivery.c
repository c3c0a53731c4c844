#include "pipeline/delivery.h"

#include "base/file.h"
#include "column/names.h"

static lath_status choose_columns(const lath_delivery *delivery, lath_pass *pass, lath_error *err) {
    return delivery->choose(delivery->context, delivery->source->schema, &pass->columns, err);
}

/* Most readers refuse a table in which two columns have one name. */
static lath_status rename_repeats(const lath_delivery *delivery, lath_columns columns, lath_field *fields,
                                  lath_error *err) {
    lath_columns distinct;
    size_t *places = NULL;
    LATH_TRY(
        lath_columns_distinct(delivery->source->schema, columns, delivery->arena, &distinct, &places, err));
    if (distinct.count == columns.count) return LATH_OK;
    const char **names = lath_arena_alloc(delivery->arena, columns.count, sizeof *names);
    if (!names) return lath_fail_memory(err);
    for (size_t i = 0; i < columns.count; i++) names[i] = fields[i].name;
    LATH_TRY(lath_make_names_distinct(names, columns.count, delivery->arena, err));
    for (size_t i = 0; i < columns.count; i++) fields[i].name = names[i];
    return LATH_OK;
}

static lath_status make_schema(const lath_delivery *delivery, const lath_pass *pass, const lath_field **out,
                               lath_error *err) {
    const lath_field *whole = delivery->source->schema;
    lath_field *schema = lath_arena_alloc(delivery->arena, 1 + pass->columns.count, sizeof *schema);
    if (!schema) return lath_fail_memory(err);
    lath_field *children = schema + 1;
    for (size_t i = 0; i < pass->columns.count; i++)
        children[i] = whole->children[pass->columns.positions[i]];
    LATH_TRY(rename_repeats(delivery, pass->columns, children, err));
    *schema = *whole;
    schema->children = children;
    schema->child_count = pass->columns.count;
    *out = schema;
    return lath_schema_check_limits(schema, err); /* several inputs may pass them together */
}

static lath_status open_sink(const lath_delivery *delivery, lath_pass *pass, lath_error *err) {
    const lath_field *schema = NULL;
    LATH_TRY(make_schema(delivery, pass, &schema, err));
    return delivery->open_sink(delivery->context, schema, &pass->sink, err);
}

static lath_status check_sink(const lath_delivery *delivery, const lath_pass *pass, lath_error *err) {
    if (!delivery->check_sink) return LATH_OK;
    const lath_field *schema = NULL;
    LATH_TRY(make_schema(delivery, pass, &schema, err));
    return delivery->check_sink(delivery->context, schema, err);
}

static void close_sink(lath_pass *pass) {
    if (pass->sink) pass->sink->ops->close(pass->sink);
    pass->sink = NULL;
}

static bool can_take_back(const lath_delivery *delivery) {
    if (delivery->is_irrevocable) return false;
    /* A pass that stops at a limit never learns the types of the whole file. */
    return delivery->limit == UINT64_MAX && (!delivery->output || lath_output_can_restart(delivery->output));
}

static lath_status run_pass(const lath_delivery *delivery, const lath_pass *pass, bool *again,
                            lath_error *err) {
    lath_relay *relay = delivery->relay;
    return relay ? relay->run_pass(relay, pass, delivery->arena, again, err)
                 : lath_pass_run(pass, delivery->arena, again, err);
}

/* Makes the types final. If the sample's were right, and the sink could run on them, that is all. */
static lath_status run_first_pass(const lath_delivery *delivery, lath_pass *pass, bool *done,
                                  lath_error *err) {
    LATH_TRY(choose_columns(delivery, pass, err));
    LATH_TRY(check_sink(delivery, pass, err));
    const lath_field *schema = pass->source->schema;
    lath_status status =
        can_take_back(delivery) ? lath_columns_check_where(schema, pass->where, err) : LATH_UNSUPPORTED;
    if (status == LATH_OK) status = open_sink(delivery, pass, err);
    if (status == LATH_NO_MEMORY || status == LATH_IO) return status;
    /* A filter or sink that refuses the sample's types may take the final ones, or name the cell at fault. */
    if (status != LATH_OK) {
        LATH_TRY(lath_columns_add_tested(schema, pass->where, delivery->arena, &pass->columns, err));
        lath_pass survey = lath_survey_of(pass->source, pass->columns, pass->crew);
        return run_pass(delivery, &survey, &(bool){false}, err);
    }
    bool again = false;
    LATH_TRY(run_pass(delivery, pass, &again, err));
    *done = !again;
    if (*done) return LATH_OK;
    close_sink(pass);
    return delivery->output ? lath_output_restart(delivery->output, err) : LATH_OK;
}

static lath_status run_passes(const lath_delivery *delivery, lath_pass *pass, lath_error *err) {
    if (delivery->source->provisional && delivery->purpose != LATH_SCAN_PREVIEW) {
        bool done = false;
        LATH_TRY(run_first_pass(delivery, pass, &done, err));
        if (done) return LATH_OK;
        if (delivery->input) LATH_TRY(lath_input_rewind(delivery->input, err));
    }
    if (delivery->input) lath_input_read_once(delivery->input);
    LATH_TRY(choose_columns(delivery, pass, err));
    LATH_TRY(open_sink(delivery, pass, err));
    bool again = false;
    LATH_TRY(run_pass(delivery, pass, &again, err));
    if (!again) return LATH_OK;
    return lath_fail_changed(delivery->input ? lath_input_name(delivery->input) : "an input", err);
}

lath_status lath_deliver(const lath_delivery *delivery, lath_sink **finished, lath_error *err) {
    lath_pass pass = {.source = delivery->source,
                      .purpose = delivery->purpose,
                      .limit = delivery->limit,
                      .crew = delivery->crew,
                      .where = delivery->where};
    lath_status status = run_passes(delivery, &pass, err);
    if (status != LATH_OK) close_sink(&pass);
    *finished = pass.sink;
    return status;
}
