/* <lath/tasks.h>, for a scheduler that is a Python object. */
#include "module.h"
#include <lath/tasks.h>

static bool submit(void *context, size_t index, const void *task, size_t size) {
    py_job *self = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *none =
        PyObject_CallMethod(self->scheduler, "submit", "ny#", (Py_ssize_t)index, task, (Py_ssize_t)size);
    if (!none) py_job_keep_fault(self);
    Py_XDECREF(none);
    PyGILState_Release(gil);
    return none != NULL;
}

static bool collect(void *context, size_t index, const void **result, size_t *size) {
    py_job *self = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    Py_CLEAR(self->result);
    self->result = PyObject_CallMethod(self->scheduler, "collect", "n", (Py_ssize_t)index);
    *result = self->result ? PyBytes_AsString(self->result) : NULL;
    if (*result) *size = (size_t)PyBytes_Size(self->result);
    else py_job_keep_fault(self);
    PyGILState_Release(gil);
    return *result != NULL;
}

PyObject *py_job_spread(py_job *self, PyObject *args) {
    PyObject *scheduler;
    Py_ssize_t workers;
    unsigned long long task_bytes;
    if (!PyArg_ParseTuple(args, "OnK", &scheduler, &workers, &task_bytes)) return NULL;
    if (PyList_Append(self->borrowed, scheduler) < 0) return NULL;
    self->scheduler = scheduler;
    lath_job_spread(self->job, &(lath_scheduler){self, (size_t)workers, task_bytes, submit, collect});
    return Py_NewRef(Py_None);
}

static PyObject *run_task(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *task;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "y#", &task, &size)) return NULL;
    void *result = NULL;
    size_t result_size = 0;
    lath_error err;
    PyThreadState *state = PyEval_SaveThread();
    lath_status status = lath_task_run(task, (size_t)size, &result, &result_size, &err);
    PyEval_RestoreThread(state);
    if (status != LATH_OK) return py_raise(status, &err);
    PyObject *bytes = PyBytes_FromStringAndSize(result, (Py_ssize_t)result_size);
    lath_task_result_free(result);
    return bytes;
}

PyMethodDef py_task_functions[] = {{"run_task", run_task, METH_VARARGS, NULL}, {0}};
