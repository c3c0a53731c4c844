/* Walking a folder. */
#ifndef LATH_PIPELINE_PARTITION_ENTRIES_H
#define LATH_PIPELINE_PARTITION_ENTRIES_H

#include <stdbool.h>

/* `folder` is a descriptor, for the call. Returning false ends the walk. */
typedef bool lath_entry_visitor(void *context, int folder, const char *name);

/* Visits each entry but "." and ".." of the folder `name` in `parent`, which must not be a link. False if a
 * visit was, or after a failure; errno is then as that left it. */
bool lath_entries_visit(int parent, const char *name, lath_entry_visitor *visit, void *context);

#endif
