/* Arrow arrays as lists of Python objects. These are lath's own arrays: they start at offset 0, and have
 * neither dictionaries nor 64-bit offsets. */
#include "module.h"

/* One array, with the lists of its children. */
typedef struct node {
    const struct ArrowSchema *schema;
    const struct ArrowArray *array;
    const struct node *holder;  /* the struct that it is a member of, or NULL */
    PyObject *children, *names; /* tuples */
    Py_ssize_t width;           /* of a value that is given as bytes */
} node;

typedef PyObject *value_maker(const node *n, Py_ssize_t row);

static bool bit_at(const void *bitmap, Py_ssize_t i) { return ((const uint8_t *)bitmap)[i / 8] >> i % 8 & 1; }

#define AT(type, row) (((const type *)n->array->buffers[1])[row])
#define MAKER(name, value)                                                                                   \
    static PyObject *name(const node *n, Py_ssize_t row) { return value; }

static const char *text_at(const node *n, Py_ssize_t row) {
    return n->array->buffers[2] ? (const char *)n->array->buffers[2] + AT(int32_t, row) : "";
}

MAKER(make_bool, PyBool_FromLong(bit_at(n->array->buffers[1], row)))
MAKER(make_int8, PyLong_FromLong(AT(int8_t, row)))
MAKER(make_int16, PyLong_FromLong(AT(int16_t, row)))
MAKER(make_int32, PyLong_FromLong(AT(int32_t, row)))
MAKER(make_int64, PyLong_FromLongLong(AT(int64_t, row)))
MAKER(make_uint8, PyLong_FromLong(AT(uint8_t, row)))
MAKER(make_uint16, PyLong_FromLong(AT(uint16_t, row)))
MAKER(make_uint32, PyLong_FromUnsignedLong(AT(uint32_t, row)))
MAKER(make_uint64, PyLong_FromUnsignedLongLong(AT(uint64_t, row)))
MAKER(make_float32, PyFloat_FromDouble(AT(float, row)))
MAKER(make_float64, PyFloat_FromDouble(AT(double, row)))
MAKER(make_string, PyUnicode_FromStringAndSize(text_at(n, row), AT(int32_t, row + 1) - AT(int32_t, row)))
MAKER(make_binary, PyBytes_FromStringAndSize(text_at(n, row), AT(int32_t, row + 1) - AT(int32_t, row)))
MAKER(make_fixed, PyBytes_FromStringAndSize(&AT(char, row * n->width), n->width))
MAKER(make_list, PyList_GetSlice(PyTuple_GetItem(n->children, 0), AT(int32_t, row), AT(int32_t, row + 1)))

static PyObject *member_at(const node *n, Py_ssize_t child, Py_ssize_t row) {
    return PyList_GetItem(PyTuple_GetItem(n->children, child), row);
}

MAKER(make_pair, PyTuple_Pack(2, member_at(n, 0, row), member_at(n, 1, row)))

static PyObject *make_struct(const node *n, Py_ssize_t row) {
    PyObject *members = PyDict_New();
    for (Py_ssize_t i = 0; members && i < n->schema->n_children; i++)
        if (PyDict_SetItem(members, PyTuple_GetItem(n->names, i), member_at(n, i, row)) < 0)
            Py_CLEAR(members);
    if (!members || PyDict_Size(members) == n->schema->n_children) return members;
    Py_DECREF(members);
    return py_raise(LATH_UNSUPPORTED, &(lath_error){.message = "a dict cannot hold two members of one name"});
}

/* By the start of Arrow's format string; the first that fits. */
static const struct kind {
    const char *format;
    value_maker *make; /* NULL if all are null */
    bool needs_refining;
} kinds[] = {
    {"n", NULL, false},        {"b", make_bool, false},    {"c", make_int8, false},
    {"s", make_int16, false},  {"i", make_int32, false},   {"l", make_int64, false},
    {"C", make_uint8, false},  {"S", make_uint16, false},  {"I", make_uint32, false},
    {"L", make_uint64, false}, {"f", make_float32, false}, {"g", make_float64, false},
    {"u", make_string, false}, {"z", make_binary, false},  {"w:", make_fixed, false},
    {"+l", make_list, false},  {"+m", make_list, false},   {"+s", make_struct, false},
    {"e", make_fixed, true},   {"d:", make_fixed, true},   {"tdD", make_int32, true},
    {"tts", make_int32, true}, {"ttm", make_int32, true},  {"t", make_int64, true},
};

static const struct kind *kind_of(const char *format) {
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++)
        if (!strncmp(format, kinds[i].format, strlen(kinds[i].format))) return &kinds[i];
    PyErr_Format(PyExc_NotImplementedError, "no Python type for the Arrow format %s", format);
    return NULL;
}

static Py_ssize_t width_of(const char *format) {
    if (*format == 'w') return strtol(format + strlen("w:"), NULL, 10);
    if (*format == 'd') return strchr(format, ',') == strrchr(format, ',') ? 16 : 32; /* "d:40,2,256" */
    return 2;
}

/* A member of a null struct may hold anything. */
static bool is_present(const node *n, Py_ssize_t row) {
    if (n->array->null_count && !bit_at(n->array->buffers[0], row)) return false;
    return !n->holder || is_present(n->holder, row);
}

static PyObject *make_rows(const node *n, value_maker *make) {
    PyObject *list = PyList_New(n->array->length);
    for (Py_ssize_t row = 0; list && row < n->array->length; row++) {
        PyObject *value = make && is_present(n, row) ? make(n, row) : Py_NewRef(Py_None);
        if (!value || PyList_SetItem(list, row, value) < 0) Py_CLEAR(list);
    }
    return list;
}

typedef struct walk {
    PyObject *refine;
    const char *column;
} walk;

static PyObject *list_of(const walk *w, const struct ArrowSchema *schema, const struct ArrowArray *array,
                         const node *parent);

static bool make_children(const walk *w, node *n) {
    Py_ssize_t count = n->schema->n_children;
    if (!(n->children = PyTuple_New(count)) || !(n->names = PyTuple_New(count))) return false;
    for (Py_ssize_t i = 0; i < count; i++) {
        const struct ArrowSchema *child = n->schema->children[i];
        PyObject *list = list_of(w, child, n->array->children[i], n);
        if (!list || PyTuple_SetItem(n->children, i, list) < 0) return false;
        PyObject *name = PyUnicode_FromString(child->name);
        if (!name || PyTuple_SetItem(n->names, i, name) < 0) return false;
    }
    return true;
}

static PyObject *list_of(const walk *w, const struct ArrowSchema *schema, const struct ArrowArray *array,
                         const node *parent) {
    const struct kind *kind = kind_of(schema->format);
    if (!kind) return NULL;
    const char *outer = parent ? parent->schema->format : "";
    bool is_map_entry = !strcmp(outer, "+m");
    node n = {schema, array, !strcmp(outer, "+s") ? parent : NULL, .width = width_of(schema->format)};
    PyObject *list = make_children(w, &n) ? make_rows(&n, is_map_entry ? make_pair : kind->make) : NULL;
    Py_XDECREF(n.children);
    Py_XDECREF(n.names);
    if (!list || !kind->needs_refining) return list;
    PyObject *result = PyObject_CallFunction(w->refine, "ssO", w->column, schema->format, list);
    if (!result) Py_CLEAR(list);
    Py_XDECREF(result);
    return list;
}

static bool extend_lists(PyObject *lists, const struct ArrowSchema *schema, const struct ArrowArray *batch,
                         PyObject *wanted, PyObject *refine) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(wanted); i++) {
        Py_ssize_t column = PyLong_AsSsize_t(PyTuple_GetItem(wanted, i));
        if (column < 0 || column >= schema->n_children)
            return PyErr_Format(PyExc_IndexError, "no such column");
        walk w = {refine, schema->children[column]->name};
        PyObject *rows = list_of(&w, schema->children[column], batch->children[column], NULL);
        bool is_added =
            rows && !PyList_SetSlice(PyList_GetItem(lists, i), PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, rows);
        Py_XDECREF(rows);
        if (!is_added || PyErr_CheckSignals() < 0) return false;
    }
    return true;
}

static PyObject *empty_lists(Py_ssize_t count) {
    PyObject *lists = PyList_New(count);
    for (Py_ssize_t i = 0; lists && i < count; i++) {
        PyObject *list = PyList_New(0);
        if (!list || PyList_SetItem(lists, i, list) < 0) Py_CLEAR(lists);
    }
    return lists;
}

/* A table's stream fails only for lack of memory. */
PyObject *py_objects_of(struct ArrowArrayStream *stream, PyObject *wanted, PyObject *refine) {
    struct ArrowSchema schema;
    if (stream->get_schema(stream, &schema)) return PyErr_NoMemory();
    PyObject *lists = empty_lists(PyTuple_Size(wanted));
    while (lists) {
        struct ArrowArray batch;
        if (stream->get_next(stream, &batch)) {
            Py_CLEAR(lists);
            PyErr_NoMemory();
        }
        if (!lists || !batch.release) break;
        if (!extend_lists(lists, &schema, &batch, wanted, refine)) Py_CLEAR(lists);
        batch.release(&batch);
    }
    schema.release(&schema);
    return lists;
}
