/* What the files of lath._lath share. The module is a thin cover of the public C interface; what is
 * particular to Python is in python/lath/. A function that fails sets an exception. */
#ifndef LATH_PYTHON_MODULE_H
#define LATH_PYTHON_MODULE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <lath/lath.h>
#include <pthread.h>

#define PY_STREAM_CAPSULE "arrow_array_stream"

/* module.c */

/* Raises the lath.Error of a status, and returns NULL. */
PyObject *py_raise(lath_status status, const lath_error *err);
bool py_warn(PyObject *note);

/* The last step of a destructor. */
void py_free_instance(void *self);

/* job.c */

/* Used for one run, by one thread at a time. */
typedef struct py_job {
    PyObject ob_base;
    lath_job *job;
    struct ArrowArrayStream scan; /* once it is started */
    PyObject *borrowed;           /* a list of what the inputs lie in */
    PyObject *notes;              /* a list of those not yet given as warnings */
    PyObject *fault[3];           /* the first exception of a callback, as PyErr_Fetch gives it */
    PyObject *scheduler;          /* among what is borrowed, if the job is spread */
    PyObject *result;             /* that it last gave */
    pthread_t caller;
    PyThreadState *caller_state; /* during a call, else NULL */
    double next_signal_check;
    struct py_job *next_with_producer;
} py_job;

extern PyType_Spec py_job_spec;
extern PyTypeObject *py_job_type;
extern PyMethodDef py_job_functions[];

/* Memory that lives as long as the job. */
void *py_job_alloc(py_job *self, size_t size);

/* These enclose each call that runs the job. Between them the GIL is released, and Ctrl-C cancels.
 * The second gives the notes as warnings, which may themselves be errors. */
void py_job_begin(py_job *self);
bool py_job_end(py_job *self, lath_status status, const lath_error *err);

/* Takes a callback's exception, to be raised when the job fails. */
void py_job_keep_fault(py_job *self);

/* tasks.c */

PyObject *py_job_spread(py_job *self, PyObject *args);
extern PyMethodDef py_task_functions[];

/* capsule.c: Arrow's PyCapsule interface */

extern PyMethodDef py_capsule_functions[];

/* Takes the stream, after a failure too. */
PyObject *py_stream_capsule(struct ArrowArrayStream *stream);
PyObject *py_schema_capsule(struct ArrowArrayStream *stream);

/* The rest of a started job's batches. */
PyObject *py_scan_capsule(py_job *job);

/* table.c */

extern PyType_Spec py_table_spec;
extern PyTypeObject *py_table_type;

/* Takes the table, after a failure too. */
PyObject *py_table_wrap(lath_table *table);

/* objects.c */

/* For each of the `wanted` columns, a list of Python objects. _lath.pyi describes `refine`. */
PyObject *py_objects_of(struct ArrowArrayStream *stream, PyObject *wanted, PyObject *refine);

/* arrays.c */

extern PyMethodDef py_array_functions[];

/* A stream of the columns that _lath.pyi describes, which the job then keeps. */
bool py_open_arrays(py_job *job, Py_ssize_t rows, PyObject *columns, struct ArrowArrayStream *out);

#endif
