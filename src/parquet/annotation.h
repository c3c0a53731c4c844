/* One schema element's type and annotations, to and from a field's type and metadata.
 *
 * What Arrow has no type for travels as extension metadata, so that it survives Parquet to Parquet. */
#ifndef LATH_PARQUET_ANNOTATION_H
#define LATH_PARQUET_ANNOTATION_H

#include "parquet/metadata.h"

/* The logical type or, if that is missing or unknown, the one that the converted type stands for. */
lath_pq_logical_type lath_pq_annotation_of(const lath_pq_schema_element *element);

/* The type of a leaf. An annotation that is unknown, or does not fit the physical type, is ignored. */
lath_status lath_pq_type_of(const lath_pq_schema_element *element, lath_type *out, lath_error *err);

/* Gives a field, whose type is set, the metadata that stands for the element's id and annotation. */
lath_status lath_pq_carry_annotation(const lath_pq_schema_element *element, lath_arena *arena,
                                     lath_field *field, lath_error *err);

/* NULL bytes if the field has no such key. */
lath_bytes lath_pq_metadata_value(const lath_field *field, const char *key);

/* Sets the physical type, both annotations and the id. */
lath_status lath_pq_annotate(const lath_field *field, lath_pq_schema_element *element, lath_error *err);

#endif
