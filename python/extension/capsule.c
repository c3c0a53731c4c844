/* A consumer moves the struct out of its capsule. If none does, the capsule releases it. */
#include "module.h"
#include <errno.h>

#define SCHEMA_CAPSULE "arrow_schema"

static void free_stream_capsule(PyObject *capsule) {
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, PY_STREAM_CAPSULE);
    if (stream->release) stream->release(stream);
    PyMem_Free(stream);
}

PyObject *py_stream_capsule(struct ArrowArrayStream *stream) {
    struct ArrowArrayStream *own = PyMem_Malloc(sizeof *own);
    PyObject *capsule = own ? PyCapsule_New(own, PY_STREAM_CAPSULE, free_stream_capsule) : NULL;
    if (!capsule) {
        stream->release(stream);
        PyMem_Free(own);
        return PyErr_NoMemory();
    }
    *own = *stream;
    return capsule;
}

static void free_schema_capsule(PyObject *capsule) {
    struct ArrowSchema *schema = PyCapsule_GetPointer(capsule, SCHEMA_CAPSULE);
    if (schema->release) schema->release(schema);
    PyMem_Free(schema);
}

PyObject *py_schema_capsule(struct ArrowArrayStream *stream) {
    struct ArrowSchema *schema = PyMem_Calloc(1, sizeof *schema);
    PyObject *capsule = schema ? PyCapsule_New(schema, SCHEMA_CAPSULE, free_schema_capsule) : NULL;
    if (!capsule) PyMem_Free(schema);
    else if (stream->get_schema(stream, schema)) Py_CLEAR(capsule);
    stream->release(stream);
    return capsule ? capsule : PyErr_NoMemory();
}

static PyObject *count_fields(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const struct ArrowSchema *schema = PyCapsule_GetPointer(capsule, SCHEMA_CAPSULE);
    return schema ? PyLong_FromLongLong(schema->n_children) : NULL;
}

PyMethodDef py_capsule_functions[] = {{"count_fields", count_fields, METH_O, NULL}, {0}};

/* Consumers call a stream from any thread, with or without the GIL. A scan's callbacks need it free. */
typedef struct exported_scan {
    py_job *job;
    int failure; /* it lasts, since a batch may have been dropped with it */
    lath_error error;
} exported_scan;

/* Arrow asks for UTF-8, so a long text is cut between characters. */
static void set_message(lath_error *out, const char *text) {
    size_t size = strnlen(text, sizeof out->message - 1);
    while (((unsigned char)text[size] & 0xC0) == 0x80) size--;
    memcpy(out->message, text, size);
    out->message[size] = '\0';
}

/* An Arrow stream can pass on only the text of an exception. */
static void take_exception(lath_error *out) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyObject *name = PyObject_GetAttrString(type, "__name__");
    PyObject *text = name ? PyUnicode_FromFormat("%U: %S", name, value) : NULL;
    const char *message = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    set_message(out, message ? message : "unknown error");
    PyErr_Clear();
    PyObject *used[] = {text, name, traceback, value, type};
    for (size_t i = 0; i < sizeof used / sizeof used[0]; i++) Py_XDECREF(used[i]);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    exported_scan *s = stream->private_data;
    struct ArrowArrayStream *scan = &s->job->scan;
    out->release = NULL;
    if (s->failure) return s->failure;
    PyGILState_STATE gil = PyGILState_Ensure();
    py_job_begin(s->job);
    int code = scan->release ? scan->get_next(scan, out) : EINVAL;
    if (!py_job_end(s->job, lath_scan_status(scan, &s->error), &s->error)) {
        take_exception(&s->error);
        if (out->release) out->release(out);
        s->failure = code ? code : EINVAL;
    }
    PyGILState_Release(gil);
    return s->failure;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    py_job *job = ((exported_scan *)stream->private_data)->job;
    return job->scan.release ? job->scan.get_schema(&job->scan, out) : EINVAL;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    const exported_scan *s = stream->private_data;
    return s->failure ? s->error.message : NULL;
}

static void release(struct ArrowArrayStream *stream) {
    exported_scan *s = stream->private_data;
    stream->release = NULL;
    if (!Py_IsInitialized()) return; /* the consumer outlived the interpreter */
    PyGILState_STATE gil = PyGILState_Ensure();
    Py_DECREF(s->job);
    PyMem_Free(s);
    PyGILState_Release(gil);
}

PyObject *py_scan_capsule(py_job *job) {
    exported_scan *s = PyMem_Calloc(1, sizeof *s);
    if (!s) return PyErr_NoMemory();
    s->job = (py_job *)Py_NewRef((PyObject *)job);
    return py_stream_capsule(&(struct ArrowArrayStream){get_schema, get_next, get_last_error, release, s});
}
