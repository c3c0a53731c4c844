/* _lath.Table, which lath.Table wraps. */
#include "module.h"

typedef struct py_table {
    PyObject ob_base;
    lath_table *table;
} py_table;

PyTypeObject *py_table_type;

PyObject *py_table_wrap(lath_table *table) {
    py_table *self = (py_table *)PyType_GenericAlloc(py_table_type, 0);
    if (self) self->table = table;
    else lath_table_free(table);
    return (PyObject *)self;
}

static void table_free(py_table *self) {
    lath_table_free(self->table);
    py_free_instance(self);
}

static PyObject *table_shape(py_table *self, PyObject *Py_UNUSED(none)) {
    return Py_BuildValue("nn", (Py_ssize_t)lath_table_row_count(self->table),
                         (Py_ssize_t)lath_table_column_count(self->table));
}

static PyObject *table_columns(py_table *self, PyObject *Py_UNUSED(none)) {
    size_t count = lath_table_column_count(self->table);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = Py_BuildValue("ss", lath_table_column_name(self->table, i),
                                       lath_table_column_type(self->table, i));
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0) Py_CLEAR(list);
    }
    return list;
}

static bool open_stream(const py_table *self, struct ArrowArrayStream *out) {
    lath_error err;
    lath_status status = lath_table_export(self->table, out, &err);
    if (status != LATH_OK) py_raise(status, &err);
    return status == LATH_OK;
}

static PyObject *table_export_stream(py_table *self, PyObject *Py_UNUSED(none)) {
    struct ArrowArrayStream stream;
    return open_stream(self, &stream) ? py_stream_capsule(&stream) : NULL;
}

static PyObject *table_export_schema(py_table *self, PyObject *Py_UNUSED(none)) {
    struct ArrowArrayStream stream;
    return open_stream(self, &stream) ? py_schema_capsule(&stream) : NULL;
}

static PyObject *table_objects(py_table *self, PyObject *args) {
    PyObject *wanted, *refine;
    struct ArrowArrayStream stream;
    if (!PyArg_ParseTuple(args, "O!O", &PyTuple_Type, &wanted, &refine) || !open_stream(self, &stream))
        return NULL;
    PyObject *lists = py_objects_of(&stream, wanted, refine);
    stream.release(&stream);
    return lists;
}

/* The values lie in NumPy's own memory, which is aligned and made of huge pages. */
static PyObject *table_copy_column(py_table *self, PyObject *args) {
    const char *name, *values, *valid;
    Py_ssize_t width, values_size, valid_size;
    int is_bool;
    if (!PyArg_ParseTuple(args, "spny#y#", &name, &is_bool, &width, &values, &values_size, &valid,
                          &valid_size))
        return NULL;
    size_t rows = lath_table_row_count(self->table);
    if (width < 1 || (size_t)(values_size / width) != rows || (size_t)valid_size != rows)
        return PyErr_Format(PyExc_ValueError, "the arrays are not of the table's length");
    lath_error err;
    PyThreadState *state = PyEval_SaveThread();
    lath_status status =
        is_bool ? lath_table_get_bool(self->table, name, 0, rows, (bool *)values, (bool *)valid, &err)
                : lath_table_get_values(self->table, name, 0, rows, (void *)values, (size_t)width,
                                        (bool *)valid, &err);
    PyEval_RestoreThread(state);
    return status == LATH_OK ? Py_NewRef(Py_None) : py_raise(status, &err);
}

static PyMethodDef methods[] = {
    {"shape", (PyCFunction)table_shape, METH_NOARGS, NULL},
    {"columns", (PyCFunction)table_columns, METH_NOARGS, NULL},
    {"export_stream", (PyCFunction)table_export_stream, METH_NOARGS, NULL},
    {"export_schema", (PyCFunction)table_export_schema, METH_NOARGS, NULL},
    {"objects", (PyCFunction)table_objects, METH_VARARGS, NULL},
    {"copy_column", (PyCFunction)table_copy_column, METH_VARARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_dealloc, table_free}, {Py_tp_methods, methods}, {0}};

PyType_Spec py_table_spec = {"lath._lath.Table", sizeof(py_table), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
