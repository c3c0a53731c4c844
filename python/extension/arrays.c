/* Python's arrays as an Arrow stream, without a copy. The limited API of Python 3.10 lacks Py_buffer, so they
 * come as "y#", which takes bytes and NumPy arrays. */
#include "module.h"
#include <lath/kernels.h>

static PyObject *pack_booleans(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *booleans;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(args, "y#", &booleans, &count)) return NULL;
    PyObject *bitmap = PyBytes_FromStringAndSize(NULL, (count + 7) / 8);
    if (bitmap && count)
        lath_append_booleans((uint8_t *)PyBytes_AsString(bitmap), 0, booleans, (size_t)count);
    return bitmap;
}

/* Of a str, of bytes, or of None. NULL after a failure. */
static const char *bytes_of(PyObject *text, Py_ssize_t *size) {
    *size = 0;
    if (text == Py_None) return "";
    if (PyUnicode_Check(text)) return PyUnicode_AsUTF8AndSize(text, size);
    *size = PyBytes_Size(text);
    return PyBytes_AsString(text);
}

static bool measure_texts(PyObject *texts, bool *valid, int64_t *offsets) {
    offsets[0] = 0;
    for (Py_ssize_t i = 0, count = PyTuple_Size(texts), size; i < count; i++) {
        PyObject *text = PyTuple_GetItem(texts, i);
        if (!bytes_of(text, &size)) return false;
        valid[i] = text != Py_None;
        offsets[i + 1] = offsets[i] + size;
    }
    return true;
}

static PyObject *join_texts(PyObject *texts, const int64_t *offsets) {
    Py_ssize_t count = PyTuple_Size(texts), size;
    PyObject *joined = PyBytes_FromStringAndSize(NULL, offsets[count]);
    char *out = joined ? PyBytes_AsString(joined) : NULL;
    for (Py_ssize_t i = 0; out && i < count; i++) {
        const char *bytes = bytes_of(PyTuple_GetItem(texts, i), &size); /* a str keeps its UTF-8 */
        memcpy(out + offsets[i], bytes, (size_t)size);
    }
    return joined;
}

static PyObject *pack_texts(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *texts;
    if (!PyArg_ParseTuple(args, "O!", &PyTuple_Type, &texts)) return NULL;
    Py_ssize_t count = PyTuple_Size(texts);
    PyObject *valid = PyBytes_FromStringAndSize(NULL, count);
    PyObject *offsets =
        valid ? PyBytes_FromStringAndSize(NULL, (count + 1) * (Py_ssize_t)sizeof(int64_t)) : NULL;
    PyObject *packed = NULL;
    if (offsets &&
        measure_texts(texts, (bool *)PyBytes_AsString(valid), (int64_t *)PyBytes_AsString(offsets)))
        packed =
            Py_BuildValue("OON", valid, offsets, join_texts(texts, (int64_t *)PyBytes_AsString(offsets)));
    Py_XDECREF(valid);
    Py_XDECREF(offsets);
    return packed;
}

PyMethodDef py_array_functions[] = {{"pack_booleans", pack_booleans, METH_VARARGS, NULL},
                                    {"pack_texts", pack_texts, METH_VARARGS, NULL},
                                    {0}};

/* One batch. The job keeps all of it, so releasing a part frees nothing. */

typedef struct column {
    struct ArrowSchema schema;
    struct ArrowArray array;
    const void *buffers[3];
} column;

typedef struct batch {
    column root;
    column children[]; /* followed by the pointers to their schemas, and those to their arrays */
} batch;

static void release_schema(struct ArrowSchema *schema) { schema->release = NULL; }
static void release_array(struct ArrowArray *array) { array->release = NULL; }
static void release_stream(struct ArrowArrayStream *stream) { stream->release = NULL; }
static const char *get_last_error(struct ArrowArrayStream *Py_UNUSED(stream)) { return NULL; }

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    *out = ((batch *)stream->private_data)->root.schema;
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    struct ArrowArray *rows = &((batch *)stream->private_data)->root.array;
    *out = *rows;
    rows->release = NULL;
    return 0;
}

static void describe(column *c, const char *name, const char *format, int64_t rows, int64_t buffer_count) {
    c->schema = (struct ArrowSchema){format, name, .flags = ARROW_FLAG_NULLABLE, .release = release_schema};
    c->array = (struct ArrowArray){rows, .null_count = c->buffers[0] ? -1 : 0, .n_buffers = buffer_count,
                                   .buffers = c->buffers, .release = release_array};
}

static bool fill_batch(batch *b, Py_ssize_t rows, PyObject *columns) {
    Py_ssize_t count = PyTuple_Size(columns), size;
    column *root = &b->root;
    root->buffers[0] = NULL;
    describe(root, "", "+s", rows, 1);
    root->schema.n_children = root->array.n_children = count;
    root->schema.children = (struct ArrowSchema **)(b->children + count);
    root->array.children = (struct ArrowArray **)(root->schema.children + count);
    for (Py_ssize_t i = 0; i < count; i++) {
        column *c = &b->children[i];
        const char *name, *format, *validity, *values, *text = NULL;
        if (!PyArg_ParseTuple(PyTuple_GetItem(columns, i), "ssz#y#|y#", &name, &format, &validity, &size,
                              &values, &size, &text, &size))
            return false;
        *c = (column){.buffers = {validity, values, text}};
        describe(c, name, format, rows, text ? 3 : 2);
        root->schema.children[i] = &c->schema;
        root->array.children[i] = &c->array;
    }
    return true;
}

bool py_open_arrays(py_job *job, Py_ssize_t rows, PyObject *columns, struct ArrowArrayStream *out) {
    if (PyList_Append(job->borrowed, columns) < 0) return false;
    size_t size = sizeof(batch) + (size_t)PyTuple_Size(columns) * (sizeof(column) + 2 * sizeof(void *));
    batch *b = py_job_alloc(job, size);
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, b};
    return b && fill_batch(b, rows, columns);
}
