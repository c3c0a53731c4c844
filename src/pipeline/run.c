/* What the commands have in common. */
#include "pipeline/commands.h"

static lath_status choose_columns(void *context, const lath_field *schema, lath_columns *out,
                                  lath_error *err) {
    lath_run *run = context;
    return lath_columns_choose(schema, run->job->columns, &run->arena, out, err);
}

lath_delivery lath_run_delivery(lath_run *run) {
    return (lath_delivery){
        .source = run->origin.source,
        .input = run->origin.input,
        .purpose = LATH_SCAN_ROWS,
        .where = run->job->where,
        .limit = LATH_NO_LIMIT,
        .crew = run->crew,
        .relay = run->relay,
        .arena = &run->arena,
        .context = run,
        .choose = choose_columns,
    };
}

lath_status lath_run_survey(lath_run *run, lath_columns columns, lath_error *err) {
    if (run->origin.input) lath_input_read_once(run->origin.input);
    return lath_pass_survey(run->origin.source, columns, run->crew, &run->arena, err);
}

lath_status lath_run_check(lath_run *run, lath_error *err) {
    lath_columns columns;
    LATH_TRY(choose_columns(run, run->origin.source->schema, &columns, err));
    LATH_TRY(
        lath_columns_add_tested(run->origin.source->schema, run->job->where, &run->arena, &columns, err));
    LATH_TRY(lath_run_survey(run, columns, err));
    return lath_columns_check_where(run->origin.source->schema, run->job->where, err);
}
