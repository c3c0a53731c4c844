/* Profiles as a page for people: a short paragraph for each column, which wraps to the terminal's width. */
#ifndef LATH_PIPELINE_STATS_PAGE_H
#define LATH_PIPELINE_STATS_PAGE_H

#include "query/profile.h"
#include "text/table.h"

/* Of the options, the width and the colour count. A width of 0 means 80. */
lath_status lath_stats_page_write(lath_profiles profiles, lath_table_sink_options options,
                                  lath_output *output, lath_error *err);

#endif
