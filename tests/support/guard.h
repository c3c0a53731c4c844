/* Memory that ends at an inaccessible page, so that touching one byte too many faults. */
#ifndef LATH_TESTS_SUPPORT_GUARD_H
#define LATH_TESTS_SUPPORT_GUARD_H

#include <stddef.h>

enum { GUARD_FILL = 0xA5 };

/* `size` bytes of GUARD_FILL. Never NULL. */
void *guarded_alloc(size_t size);
void *guarded_copy(const void *bytes, size_t size);

/* A copy that instead starts where an inaccessible page ends. */
void *guarded_copy_at_start(const void *bytes, size_t size);

/* Also fails the test if a byte on the unguarded side was written. */
void guarded_free(void *memory);

#endif
