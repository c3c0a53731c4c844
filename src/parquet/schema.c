#include "parquet/schema.h"

#include "kernels/utf8.h"
#include "parquet/annotation.h"

/* From elements, which list the tree depth first. */

typedef struct parser {
    const lath_pq_schema_element *next, *end;
    lath_arena *arena;
    lath_pq_leaf *leaves;
    size_t leaf_count;
    lath_bytes path[LATH_PQ_MAX_DEPTH];
    size_t depth;
    lath_error *err;
} parser;

static bool is_leaf(const lath_pq_schema_element *element) {
    return element->has_type && !element->num_children;
}
static bool is_repeated(const lath_pq_schema_element *element) {
    return element->repetition_type == LATH_PQ_REPEATED;
}

static lath_status miscounted(parser *p) {
    return lath_fail(p->err, LATH_CORRUPT, "the schema's groups do not add up to its elements");
}

/* Takes the next element, which stays on the path until `depth` is lowered. */
static lath_status enter(parser *p, const lath_pq_schema_element **element) {
    if (p->next == p->end || p->next->num_children < 0 || p->next->num_children >= p->end - p->next)
        return miscounted(p);
    if (p->depth == LATH_PQ_MAX_DEPTH) return lath_fail_depth(p->err, LATH_UNSUPPORTED);
    *element = p->next++;
    p->path[p->depth++] = (*element)->name;
    return LATH_OK;
}

static lath_status set_name(parser *p, lath_field *field, lath_bytes name) {
    if (memchr(name.data, 0, name.size) || !lath_utf8()->is_valid(name.data, name.size))
        return lath_fail(p->err, LATH_CORRUPT, "the column name \"%s\" is not UTF-8 text",
                         lath_excerpt_bytes(name.data, name.size).text);
    field->name = lath_arena_text(p->arena, name.data, name.size);
    return field->name ? LATH_OK : lath_fail_memory(p->err);
}

/* Makes `node` a container, whose children start with its levels. */
static lath_status add_children(parser *p, lath_pq_node *node, lath_type_id id, size_t count,
                                lath_pq_node **out) {
    lath_pq_node *children = lath_arena_alloc(p->arena, count, sizeof *children);
    lath_field *fields = lath_arena_alloc(p->arena, count, sizeof *fields);
    if (!children || !fields) return lath_fail_memory(p->err);
    bool repeats = id != LATH_TYPE_STRUCT;
    uint8_t definition = (uint8_t)(node->definition_level + repeats);
    for (size_t i = 0; i < count; i++)
        children[i] = (lath_pq_node){&fields[i], .slot_level = repeats ? definition : node->slot_level,
                                     .definition_level = definition,
                                     .repetition_level = (uint8_t)(node->repetition_level + repeats)};
    node->children = *out = children;
    node->field->type.id = id;
    node->field->children = fields;
    node->field->child_count = count;
    return LATH_OK;
}

static lath_status parse_leaf(parser *p, const lath_pq_schema_element *element, lath_pq_node *node) {
    static const size_t widths[] = {0, 4, 8, 12, 4, 8, 0};
    lath_bytes *path = lath_arena_alloc(p->arena, p->depth, sizeof *path);
    if (!path) return lath_fail_memory(p->err);
    memcpy(path, p->path, p->depth * sizeof *path);
    lath_pq_leaf *leaf = &p->leaves[p->leaf_count++];
    *leaf = (lath_pq_leaf){node, element, (lath_pq_physical)element->type, 0, path, p->depth};
    lath_status status = lath_pq_type_of(element, &node->field->type, p->err);
    if (status != LATH_OK) lath_error_prefix(p->err, "column \"%s\": ", lath_pq_leaf_name(leaf).text);
    else if (leaf->physical == LATH_PQ_FIXED_LEN_BYTE_ARRAY) leaf->width = (size_t)element->type_length;
    else leaf->width = widths[leaf->physical];
    return status;
}

static lath_status parse_field(parser *p, lath_pq_node *node);
static lath_status parse_type(parser *p, const lath_pq_schema_element *element, lath_pq_node *node);

static lath_status parse_struct(parser *p, const lath_pq_schema_element *element, lath_pq_node *node) {
    lath_pq_node *children;
    LATH_TRY(add_children(p, node, LATH_TYPE_STRUCT, (size_t)element->num_children, &children));
    node->first_leaf = p->leaf_count;
    for (int32_t i = 0; i < element->num_children; i++) LATH_TRY(parse_field(p, &children[i]));
    node->leaf_count = p->leaf_count - node->first_leaf;
    return LATH_OK;
}

/* A list whose required elements are the repeated element itself. */
static lath_status parse_bare_list(parser *p, const lath_pq_schema_element *repeated, lath_pq_node *node) {
    lath_pq_node *element;
    LATH_TRY(add_children(p, node, LATH_TYPE_LIST, 1, &element));
    LATH_TRY(set_name(p, element->field, repeated->name));
    return parse_type(p, repeated, element);
}

/* The specification's rules for lists from before the three-level form. */
static bool is_own_element(const lath_pq_schema_element *repeated, lath_bytes list_name) {
    if (repeated->num_children != 1 || is_repeated(&repeated[1])) return true;
    lath_bytes name = repeated->name;
    return (name.size == 5 && !memcmp(name.data, "array", 5)) ||
           (name.size == list_name.size + 6 && !memcmp(name.data, list_name.data, list_name.size) &&
            !memcmp(name.data + list_name.size, "_tuple", 6));
}

static lath_status parse_list_or_map(parser *p, const lath_pq_schema_element *group, bool is_map,
                                     lath_pq_node *node) {
    const lath_pq_schema_element *repeated;
    lath_pq_node *child;
    LATH_TRY(enter(p, &repeated));
    if (is_map && repeated->num_children == 2) {
        LATH_TRY(add_children(p, node, LATH_TYPE_MAP, 1, &child));
        LATH_TRY(set_name(p, child->field, repeated->name));
        LATH_TRY(parse_struct(p, repeated, child));
        child->children[0].field->nullable = false; /* an optional key keeps its level even so */
        child->children[0].field->name = "key";
        child->children[1].field->name = "value";
    } else if (is_map ? repeated->num_children != 1 : is_own_element(repeated, group->name)) {
        LATH_TRY(parse_bare_list(p, repeated, node));
    } else {
        /* A map without values is the list of its keys. */
        LATH_TRY(add_children(p, node, LATH_TYPE_LIST, 1, &child));
        LATH_TRY(parse_field(p, child));
    }
    p->depth--;
    return LATH_OK;
}

/* The entered element, whatever its repetition. */
static lath_status parse_type(parser *p, const lath_pq_schema_element *element, lath_pq_node *node) {
    int32_t kind = lath_pq_annotation_of(element).kind;
    bool wraps_repeated = element->num_children == 1 && is_repeated(p->next);
    node->first_leaf = p->leaf_count;
    if (is_leaf(element)) LATH_TRY(parse_leaf(p, element, node));
    else if (wraps_repeated && (kind == LATH_PQ_LOGICAL_LIST || kind == LATH_PQ_LOGICAL_MAP))
        LATH_TRY(parse_list_or_map(p, element, kind == LATH_PQ_LOGICAL_MAP, node));
    else LATH_TRY(parse_struct(p, element, node));
    node->leaf_count = p->leaf_count - node->first_leaf;
    if (!node->leaf_count)
        return lath_fail(p->err, LATH_UNSUPPORTED,
                         "column \"%s\": Parquet cannot hold a struct with no fields",
                         lath_excerpt_of(node->field->name).text);
    return lath_pq_carry_annotation(element, p->arena, node->field, p->err);
}

static lath_status parse_field(parser *p, lath_pq_node *node) {
    const lath_pq_schema_element *element;
    LATH_TRY(enter(p, &element));
    LATH_TRY(set_name(p, node->field, element->name));
    if ((uint32_t)element->repetition_type > LATH_PQ_REPEATED)
        return lath_fail(p->err, LATH_CORRUPT, "column \"%s\": repetition %d is unknown",
                         lath_excerpt_of(node->field->name).text, element->repetition_type);
    node->field->nullable = element->repetition_type == LATH_PQ_OPTIONAL;
    node->definition_level += node->field->nullable;
    node->first_leaf = p->leaf_count;
    LATH_TRY(is_repeated(element) ? parse_bare_list(p, element, node) : parse_type(p, element, node));
    node->leaf_count = p->leaf_count - node->first_leaf;
    p->depth--;
    return LATH_OK;
}

lath_status lath_pq_schema_from_elements(const lath_pq_schema_element *elements, size_t count,
                                         lath_arena *arena, lath_pq_schema *out, lath_error *err) {
    parser p = {.next = elements, .end = elements + count, .arena = arena, .err = err};
    lath_pq_node *root = lath_arena_alloc(arena, 1, sizeof *root);
    lath_field *field = lath_arena_alloc(arena, 1, sizeof *field);
    p.leaves = lath_arena_alloc(arena, count, sizeof *p.leaves);
    if (!root || !field || !p.leaves) return lath_fail_memory(err);
    root->field = field;
    field->name = "";
    const lath_pq_schema_element *element;
    LATH_TRY(enter(&p, &element));
    p.depth = 0; /* the root is in no path */
    LATH_TRY(parse_struct(&p, element, root));
    if (p.next != p.end) return miscounted(&p);
    *out = (lath_pq_schema){elements, count, root, p.leaves, p.leaf_count};
    return lath_schema_check_limits(field, err);
}

/* From fields. */

static size_t count_elements(const lath_field *field, size_t depth) {
    size_t count = 1 + (field->type.id == LATH_TYPE_LIST);
    for (size_t i = 0; depth <= LATH_PQ_MAX_DEPTH && i < field->child_count; i++)
        count += count_elements(&field->children[i], depth + 1);
    return count;
}

static lath_pq_schema_element *add_element(lath_pq_schema_element **next, const char *name,
                                           enum lath_pq_repetition repetition, size_t children) {
    **next = (lath_pq_schema_element){.name = {(const uint8_t *)name, strlen(name)},
                                      .repetition_type = (int32_t)repetition,
                                      .has_repetition_type = true,
                                      .num_children = (int32_t)children,
                                      .has_num_children = children > 0};
    return (*next)++;
}

static lath_status add_field(lath_pq_schema_element **next, const lath_field *field, const char *name,
                             bool may_be_null, size_t depth, lath_error *err) {
    if (depth > LATH_PQ_MAX_DEPTH) return lath_fail_depth(err, LATH_UNSUPPORTED);
    bool optional = may_be_null && (field->nullable || field->type.id == LATH_TYPE_NULL);
    lath_pq_schema_element *element =
        add_element(next, name, optional ? LATH_PQ_OPTIONAL : LATH_PQ_REQUIRED, field->child_count);
    lath_status status = lath_pq_annotate(field, element, err);
    if (status != LATH_OK) {
        lath_error_prefix(err, "column \"%s\": ", lath_excerpt_of(name).text);
        return status;
    }
    const lath_field *children = field->children;
    if (field->type.id == LATH_TYPE_LIST) {
        add_element(next, "list", LATH_PQ_REPEATED, 1);
        return add_field(next, children, "element", true, depth + 2, err);
    }
    if (field->type.id == LATH_TYPE_MAP) {
        add_element(next, "key_value", LATH_PQ_REPEATED, 2);
        LATH_TRY(add_field(next, &children->children[0], "key", false, depth + 2, err));
        return add_field(next, &children->children[1], "value", true, depth + 2, err);
    }
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(add_field(next, &children[i], children[i].name, true, depth + 1, err));
    return LATH_OK;
}

lath_status lath_pq_schema_from_fields(const lath_field *root, lath_arena *arena, lath_pq_schema *out,
                                       lath_error *err) {
    lath_pq_schema_element *elements = lath_arena_alloc(arena, count_elements(root, 0), sizeof *elements);
    if (!elements) return lath_fail_memory(err);
    lath_pq_schema_element *next = elements;
    add_element(&next, "schema", LATH_PQ_REQUIRED, root->child_count)->has_num_children = true;
    for (size_t i = 0; i < root->child_count; i++)
        LATH_TRY(add_field(&next, &root->children[i], root->children[i].name, true, 1, err));
    return lath_pq_schema_from_elements(elements, (size_t)(next - elements), arena, out, err);
}

lath_excerpt lath_pq_leaf_name(const lath_pq_leaf *leaf) {
    char joined[4 * sizeof(lath_excerpt)];
    size_t size = 0;
    for (size_t i = 0; i < leaf->path_count && size < sizeof joined; i++) {
        if (i) joined[size++] = '.';
        size_t part = LATH_MIN(leaf->path[i].size, sizeof joined - size);
        memcpy(joined + size, leaf->path[i].data, part);
        size += part;
    }
    return lath_excerpt_bytes(joined, size);
}
