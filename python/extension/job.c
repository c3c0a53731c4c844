/* _lath.Job. The job's threads take the GIL for callbacks, so whatever waits for them releases it. */
#include "module.h"
#include <errno.h>
#include <time.h>

/* Taking the GIL from a busy thread costs its switch interval, which is 5 ms. */
#define SECONDS_BETWEEN_SIGNAL_CHECKS 0.1

PyTypeObject *py_job_type;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void py_job_keep_fault(py_job *self) {
    if (self->fault[0]) PyErr_Clear();
    else PyErr_Fetch(&self->fault[0], &self->fault[1], &self->fault[2]);
}

static void on_note(void *context, const char *text) {
    py_job *self = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *note = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
    if (!note || PyList_Append(self->notes, note) < 0) py_job_keep_fault(self);
    Py_XDECREF(note);
    PyGILState_Release(gil);
}

/* Python runs signal handlers only on its main thread, so no other than the caller's need look. */
static bool on_progress(void *context, const lath_progress *Py_UNUSED(progress)) {
    py_job *self = context;
    if (!pthread_equal(self->caller, pthread_self()) || now() < self->next_signal_check) return true;
    PyEval_RestoreThread(self->caller_state);
    bool goes_on = PyErr_CheckSignals() == 0;
    if (!goes_on) py_job_keep_fault(self);
    PyEval_SaveThread();
    self->next_signal_check = now() + SECONDS_BETWEEN_SIGNAL_CHECKS;
    return goes_on;
}

typedef struct reader {
    py_job *job;
    PyObject *function;
} reader;

static bool call_reader(PyObject *function, uint64_t offset, void *out, size_t size) {
    PyObject *bytes = PyObject_CallFunction(function, "Kn", (unsigned long long)offset, (Py_ssize_t)size);
    const char *data = bytes ? PyBytes_AsString(bytes) : NULL;
    bool is_whole = data && (size_t)PyBytes_Size(bytes) == size;
    if (is_whole) memcpy(out, data, size);
    Py_XDECREF(bytes);
    return is_whole;
}

static _Thread_local unsigned readers_on_this_thread;

static int read_at(void *context, uint64_t offset, void *out, size_t size) {
    const reader *r = context;
    if (!Py_IsInitialized()) return EIO; /* a scan is reading ahead while Python exits */
    PyGILState_STATE gil = PyGILState_Ensure();
    readers_on_this_thread++;
    bool is_whole = call_reader(r->function, offset, out, size);
    if (PyErr_Occurred()) py_job_keep_fault(r->job);
    PyGILState_Release(gil);
    readers_on_this_thread--;
    return is_whole ? 0 : EIO;
}

void py_job_begin(py_job *self) {
    self->caller = pthread_self();
    self->caller_state = PyThreadState_Get();
    PyEval_SaveThread();
}

static bool give_notes(py_job *self) {
    bool ok = true;
    for (Py_ssize_t i = 0; ok && i < PyList_Size(self->notes); i++)
        ok = py_warn(PyList_GetItem(self->notes, i));
    return PyList_SetSlice(self->notes, 0, PY_SSIZE_T_MAX, NULL) == 0 && ok;
}

bool py_job_end(py_job *self, lath_status status, const lath_error *err) {
    PyEval_RestoreThread(self->caller_state);
    self->caller_state = NULL;
    /* A scan reads ahead, so a fault may belong to a later batch. */
    if (status != LATH_OK && self->fault[0]) {
        PyErr_Restore(self->fault[0], self->fault[1], self->fault[2]);
        self->fault[0] = self->fault[1] = self->fault[2] = NULL;
        return false;
    }
    if (!give_notes(self)) return false;
    if (status != LATH_OK) py_raise(status, err);
    return status == LATH_OK;
}

static py_job *jobs_with_producer;

static py_job **find_among_producers(const py_job *self) {
    py_job **link = &jobs_with_producer;
    while (*link && *link != self) link = &(*link)->next_with_producer;
    return link;
}

/* A producer may be written in Python, and aborts the process if it is still running when Python exits. */
static PyObject *stop_producers(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    for (py_job *job; (job = jobs_with_producer);) {
        jobs_with_producer = job->next_with_producer;
        if (job->caller_state || !job->scan.release) continue;
        struct ArrowArrayStream scan = job->scan;
        job->scan.release = NULL;
        PyThreadState *state = PyEval_SaveThread();
        scan.release(&scan);
        PyEval_RestoreThread(state);
    }
    return Py_NewRef(Py_None);
}

PyMethodDef py_job_functions[] = {{"stop_producers", stop_producers, METH_NOARGS, NULL}, {0}};

static int close_job(void *job) {
    py_job *self = job, **link = find_among_producers(self);
    if (*link) *link = self->next_with_producer;
    PyThreadState *state = PyEval_SaveThread();
    if (self->scan.release) self->scan.release(&self->scan);
    lath_job_free(self->job);
    PyEval_RestoreThread(state);
    Py_XDECREF(self->borrowed);
    Py_XDECREF(self->notes);
    Py_XDECREF(self->result);
    for (size_t i = 0; i < 3; i++) Py_XDECREF(self->fault[i]);
    py_free_instance(self);
    return 0;
}

/* Closing a scan waits for its threads. An exiting Python stops those that want the GIL, so then the job is
 * left as it is. And the collector may run inside a reader, on a thread that cannot wait for itself. */
static void job_free(py_job *self) {
    if (!Py_IsInitialized()) return;
    if (readers_on_this_thread) Py_AddPendingCall(close_job, self);
    else close_job(self);
}

static bool open_job(py_job *self, const char *name) {
    if (!(self->borrowed = PyList_New(0)) || !(self->notes = PyList_New(0))) return false;
    lath_command command;
    lath_error err;
    lath_status status = lath_command_find(name, &command, &err);
    if (status == LATH_OK) status = lath_job_new(command, &self->job, &err);
    if (status != LATH_OK) return py_raise(status, &err);
    lath_job_on_note(self->job, on_note, self);
    lath_job_on_progress(self->job, on_progress, self);
    self->next_signal_check = now() + SECONDS_BETWEEN_SIGNAL_CHECKS;
    return true;
}

static PyObject *job_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    const char *command;
    if (!PyArg_ParseTuple(args, "s", &command)) return NULL;
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self && !open_job((py_job *)self, command)) Py_CLEAR(self);
    return self;
}

static PyObject *none_or_raise(lath_status status, const lath_error *err) {
    return status == LATH_OK ? Py_NewRef(Py_None) : py_raise(status, err);
}

static PyObject *job_set(py_job *self, PyObject *args) {
    const char *name, *value = NULL;
    if (!PyArg_ParseTuple(args, "s|y", &name, &value)) return NULL;
    lath_error err;
    return none_or_raise(lath_job_set(self->job, name, value, &err), &err);
}

static PyObject *job_add_path(py_job *self, PyObject *args) {
    const char *path;
    if (!PyArg_ParseTuple(args, "y", &path)) return NULL;
    lath_error err;
    return none_or_raise(lath_job_add_input(self->job, path, &err), &err);
}

static PyObject *job_add_bytes(py_job *self, PyObject *args) {
    const char *name;
    PyObject *bytes;
    if (!PyArg_ParseTuple(args, "yS", &name, &bytes) || PyList_Append(self->borrowed, bytes) < 0) return NULL;
    lath_error err;
    size_t size = (size_t)PyBytes_Size(bytes);
    return none_or_raise(lath_job_add_memory(self->job, name, PyBytes_AsString(bytes), size, &err), &err);
}

void *py_job_alloc(py_job *self, size_t size) {
    PyObject *memory = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    void *start = memory && PyList_Append(self->borrowed, memory) == 0 ? PyByteArray_AsString(memory) : NULL;
    Py_XDECREF(memory);
    return start;
}

static PyObject *job_add_reader(py_job *self, PyObject *args) {
    const char *name;
    unsigned long long size;
    PyObject *function;
    if (!PyArg_ParseTuple(args, "yKO", &name, &size, &function) ||
        PyList_Append(self->borrowed, function) < 0)
        return NULL;
    reader *context = py_job_alloc(self, sizeof *context);
    if (!context) return NULL;
    *context = (reader){self, function};
    lath_error err;
    return none_or_raise(lath_job_add_reader(self->job, name, size, read_at, context, &err), &err);
}

static PyObject *job_add_stream(py_job *self, PyObject *args) {
    const char *name;
    PyObject *capsule;
    if (!PyArg_ParseTuple(args, "sO", &name, &capsule)) return NULL;
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, PY_STREAM_CAPSULE);
    if (!stream) return NULL;
    if (!*find_among_producers(self)) {
        self->next_with_producer = jobs_with_producer;
        jobs_with_producer = self;
    }
    lath_error err;
    return none_or_raise(lath_job_add_stream(self->job, name, stream, &err), &err);
}

static PyObject *job_add_arrays(py_job *self, PyObject *args) {
    Py_ssize_t rows;
    PyObject *columns;
    struct ArrowArrayStream stream;
    if (!PyArg_ParseTuple(args, "nO!", &rows, &PyTuple_Type, &columns) ||
        !py_open_arrays(self, rows, columns, &stream))
        return NULL;
    lath_error err;
    return none_or_raise(lath_job_add_stream(self->job, "the dict", &stream, &err), &err);
}

static PyObject *job_run(py_job *self, PyObject *Py_UNUSED(none)) {
    lath_error err;
    py_job_begin(self);
    return py_job_end(self, lath_job_run(self->job, &err), &err) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *end_with_table(py_job *self, lath_status status, lath_table *table, const lath_error *err) {
    if (py_job_end(self, status, err)) return table ? py_table_wrap(table) : Py_NewRef(Py_None);
    lath_table_free(table);
    return NULL;
}

static PyObject *job_read(py_job *self, PyObject *Py_UNUSED(none)) {
    lath_table *table = NULL;
    lath_error err;
    py_job_begin(self);
    lath_status status = lath_job_read(self->job, &table, &err);
    return end_with_table(self, status, table, &err);
}

static PyObject *job_start_scan(py_job *self, PyObject *Py_UNUSED(none)) {
    lath_table *columns = NULL;
    lath_error err;
    py_job_begin(self);
    lath_status status = self->scan.release ? LATH_OK : lath_job_scan(self->job, &self->scan, &err);
    if (status == LATH_OK) status = lath_scan_columns(&self->scan, &columns, &err);
    return end_with_table(self, status, columns, &err);
}

static PyObject *job_next_batch(py_job *self, PyObject *Py_UNUSED(none)) {
    lath_table *batch = NULL;
    lath_error err;
    py_job_begin(self);
    lath_status status = lath_scan_read(&self->scan, &batch, &err);
    return end_with_table(self, status, batch, &err);
}

static PyObject *job_export_scan(py_job *self, PyObject *Py_UNUSED(none)) {
    lath_error err;
    lath_status status = lath_scan_status(&self->scan, &err);
    return status == LATH_OK ? py_scan_capsule(self) : py_raise(status, &err);
}

static PyMethodDef methods[] = {
    {"set", (PyCFunction)job_set, METH_VARARGS, NULL},
    {"add_path", (PyCFunction)job_add_path, METH_VARARGS, NULL},
    {"add_bytes", (PyCFunction)job_add_bytes, METH_VARARGS, NULL},
    {"add_reader", (PyCFunction)job_add_reader, METH_VARARGS, NULL},
    {"add_stream", (PyCFunction)job_add_stream, METH_VARARGS, NULL},
    {"add_arrays", (PyCFunction)job_add_arrays, METH_VARARGS, NULL},
    {"spread", (PyCFunction)py_job_spread, METH_VARARGS, NULL},
    {"run", (PyCFunction)job_run, METH_NOARGS, NULL},
    {"read", (PyCFunction)job_read, METH_NOARGS, NULL},
    {"start_scan", (PyCFunction)job_start_scan, METH_NOARGS, NULL},
    {"next_batch", (PyCFunction)job_next_batch, METH_NOARGS, NULL},
    {"export_scan", (PyCFunction)job_export_scan, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_new, job_new}, {Py_tp_dealloc, job_free}, {Py_tp_methods, methods}, {0}};

PyType_Spec py_job_spec = {"lath._lath.Job", sizeof(py_job), 0, Py_TPFLAGS_DEFAULT, slots};
