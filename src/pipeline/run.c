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
        .limit = LATH_NO_LIMIT,
        .crew = run->crew,
        .arena = &run->arena,
        .context = run,
        .choose = choose_columns,
    };
}

lath_status lath_run_survey(lath_run *run, lath_error *err) {
    lath_source *source = run->origin.source;
    lath_pass pass = {
        .source = source, .purpose = LATH_SCAN_SURVEY, .limit = LATH_NO_LIMIT, .crew = run->crew};
    LATH_TRY(choose_columns(run, source->schema, &pass.columns, err));
    lath_input_read_once(run->origin.input);
    bool again = false;
    return lath_pass_run(&pass, &run->arena, &again, err);
}
