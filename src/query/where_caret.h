/* Showing the place of a mistake in a --where expression. */
#ifndef LATH_QUERY_WHERE_CARET_H
#define LATH_QUERY_WHERE_CARET_H

#include "base/error.h"

/* Puts the expression, with a caret under `at`, after the first line of the message. */
void lath_where_point(const char *expression, const char *at, lath_error *err);

#endif
