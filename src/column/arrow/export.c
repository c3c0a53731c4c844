/* A consumer may move any child out of its parent and release it later. So the nodes of a tree lie in one
 * allocation, which each of them holds. */
#include "column/arrow/export.h"

#include "column/arrow/format.h"
#include <errno.h>

typedef struct schema_tree {
    lath_holders holders;
    lath_arena arena;
} schema_tree;

static void release_schema(struct ArrowSchema *schema) {
    schema_tree *tree = schema->private_data;
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release) schema->children[i]->release(schema->children[i]);
    schema->release = NULL;
    if (!lath_let_go(&tree->holders)) return;
    lath_arena_free(&tree->arena);
    lath_free(tree);
}

/* ARROW:schema describes a Parquet file, and would be stale in whatever the consumer writes. */
static bool is_exported(const lath_field *field, const lath_key_value *pair) {
    return !lath_bytes_are(pair->key, LATH_ARROW_SCHEMA_KEY) &&
           !(field->is_reshaped && lath_names_extension(pair));
}

static char *put_bytes(char *out, lath_bytes bytes) {
    lath_store32(out, (uint32_t)bytes.size);
    if (bytes.size) memcpy(out + sizeof(int32_t), bytes.data, bytes.size);
    return out + sizeof(int32_t) + bytes.size;
}

static bool export_metadata(const lath_field *field, lath_arena *arena, const char **out) {
    size_t count = 0, size = sizeof(int32_t);
    for (size_t i = 0; i < field->metadata_count; i++) {
        if (!is_exported(field, &field->metadata[i])) continue;
        count++;
        size += 2 * sizeof(int32_t) + field->metadata[i].key.size + field->metadata[i].value.size;
    }
    if (!count) return true;
    char *next = lath_arena_alloc(arena, size, 1);
    if (!(*out = next)) return false;
    lath_store32(next, (uint32_t)count);
    next += sizeof(int32_t);
    for (size_t i = 0; i < field->metadata_count; i++)
        if (is_exported(field, &field->metadata[i]))
            next = put_bytes(put_bytes(next, field->metadata[i].key), field->metadata[i].value);
    return true;
}

static bool export_field(const lath_field *field, schema_tree *tree, struct ArrowSchema *out) {
    lath_arena *arena = &tree->arena;
    struct ArrowSchema *children = lath_arena_alloc(arena, field->child_count, sizeof *children);
    *out = (struct ArrowSchema){
        .format = lath_arrow_format_of(&field->type, arena),
        .name = lath_arena_text(arena, field->name, strlen(field->name)),
        .flags = field->nullable || field->type.id == LATH_TYPE_NULL ? ARROW_FLAG_NULLABLE : 0,
        .n_children = (int64_t)field->child_count,
        .children = lath_arena_alloc(arena, field->child_count, sizeof *out->children),
        .release = release_schema,
        .private_data = tree,
    };
    if (!children || !out->format || !out->name || !out->children) return false;
    for (size_t i = 0; i < field->child_count; i++) {
        out->children[i] = &children[i];
        lath_hold(&tree->holders);
        if (!export_field(&field->children[i], tree, &children[i])) return false;
    }
    return export_metadata(field, arena, &out->metadata);
}

lath_status lath_arrow_export_schema(const lath_field *schema, struct ArrowSchema *out, lath_error *err) {
    schema_tree *tree = lath_alloc(1, sizeof *tree);
    if (tree && export_field(schema, tree, out)) return LATH_OK;
    if (tree) lath_arena_free(&tree->arena);
    lath_free(tree);
    out->release = NULL;
    return lath_fail_memory(err);
}

typedef struct array_node {
    struct ArrowArray array;
    const void *buffers[3];
} array_node;

typedef struct array_tree {
    lath_holders holders;
    lath_block *block;
    size_t used;
    struct ArrowArray **links; /* to each node, after the last of them */
    array_node nodes[];
} array_tree;

static void release_array(struct ArrowArray *array) {
    array_tree *tree = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release) array->children[i]->release(array->children[i]);
    array->release = NULL;
    if (!lath_let_go(&tree->holders)) return;
    lath_block_release(tree->block);
    lath_free(tree);
}

static int64_t buffer_count(const lath_type *type) {
    if (type->id == LATH_TYPE_NULL) return 0;
    if (type->id == LATH_TYPE_STRUCT) return 1;
    return lath_type_is_text(type) ? 3 : 2;
}

static void export_column(const lath_field *field, const lath_column *column, array_tree *tree,
                          size_t index) {
    array_node *node = &tree->nodes[index];
    size_t first_child = tree->used;
    tree->used += field->child_count;
    tree->links[index] = &node->array;
    *node = (array_node){{.length = (int64_t)column->length,
                          .null_count = (int64_t)column->null_count,
                          .n_buffers = buffer_count(&field->type),
                          .n_children = (int64_t)field->child_count,
                          .buffers = node->buffers,
                          .children = tree->links + first_child,
                          .release = release_array,
                          .private_data = tree},
                         {column->validity, column->values, column->bytes}};
    for (size_t i = 0; i < field->child_count; i++) {
        lath_hold(&tree->holders);
        export_column(&field->children[i], &column->children[i], tree, first_child + i);
    }
}

lath_status lath_arrow_export_block(const lath_field *schema, lath_block *block, struct ArrowArray *out,
                                    lath_error *err) {
    size_t count = lath_field_count(schema);
    array_tree *tree = lath_alloc(1, sizeof *tree + count * (sizeof(array_node) + sizeof *tree->links));
    if (!tree) return lath_fail_memory(err);
    lath_hold(&block->holders);
    tree->block = block;
    tree->used = 1;
    tree->links = (struct ArrowArray **)(tree->nodes + count);
    export_column(schema, &block->table, tree, 0);
    *out = tree->nodes[0].array;
    return LATH_OK;
}

int lath_arrow_code(lath_status status) {
    switch (status) {
    case LATH_OK: return 0;
    case LATH_USAGE:
    case LATH_CORRUPT: return EINVAL;
    case LATH_UNSUPPORTED: return ENOSYS;
    case LATH_NO_MEMORY: return ENOMEM;
    case LATH_CANCELLED: return ECANCELED;
    default: return EIO;
    }
}
