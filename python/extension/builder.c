/* Tables from plain arrays. The limited API of Python 3.10 lacks Py_buffer, so these come as "y#", which
 * takes bytes and NumPy arrays. */
#include "module.h"

enum { TEXTS_AT_ONCE = 1024 };

static bool add_fixed(lath_table_builder *builder, const char *name, const char *type, PyObject *data) {
    const char *values, *valid = NULL;
    Py_ssize_t width, size, valid_size = 0;
    if (!PyArg_ParseTuple(data, "ny#z#", &width, &values, &size, &valid, &valid_size)) return false;
    if (width < 1 || (valid && valid_size != size / width))
        return PyErr_Format(PyExc_ValueError, "the mask is not as long as the values");
    size_t count = (size_t)(size / width);
    PyThreadState *state = PyEval_SaveThread();
    if (strcmp(type, "bool") != 0)
        lath_table_builder_add_values(builder, name, type, values, (const bool *)valid, count);
    else lath_table_builder_add_bool(builder, name, (const bool *)values, (const bool *)valid, count);
    PyEval_RestoreThread(state);
    return true;
}

static bool take_text(PyObject *item, bool is_string, const char **text, size_t *size) {
    *text = NULL;
    *size = 0;
    if (item == Py_None) return true;
    Py_ssize_t length = 0;
    if (is_string) *text = PyUnicode_AsUTF8AndSize(item, &length);
    else if ((*text = PyBytes_AsString(item))) length = PyBytes_Size(item);
    *size = (size_t)length;
    return *text != NULL;
}

static bool add_texts(lath_table_builder *builder, const char *name, bool is_string, PyObject *list) {
    const char *texts[TEXTS_AT_ONCE];
    size_t sizes[TEXTS_AT_ONCE];
    Py_ssize_t next = 0, end = PyList_Size(list);
    do { /* a call with no values still makes the column */
        size_t count = 0;
        for (; count < TEXTS_AT_ONCE && next < end; count++, next++)
            if (!take_text(PyList_GetItem(list, next), is_string, &texts[count], &sizes[count])) return false;
        (is_string ? lath_table_builder_add_strings : lath_table_builder_add_binary)(builder, name, texts,
                                                                                     sizes, count);
    } while (next < end);
    return true;
}

static bool add_column(lath_table_builder *builder, PyObject *column) {
    const char *name, *type;
    PyObject *data;
    if (!PyArg_ParseTuple(column, "ssO", &name, &type, &data)) return false;
    if (PyList_Check(data)) return add_texts(builder, name, !strcmp(type, "string"), data);
    return add_fixed(builder, name, type, data);
}

static bool add_columns(lath_table_builder *builder, PyObject *iterator) {
    for (PyObject *column; (column = PyIter_Next(iterator));) {
        bool is_added = add_column(builder, column);
        Py_DECREF(column);
        if (!is_added) return false;
    }
    return !PyErr_Occurred();
}

static PyObject *build_table(PyObject *Py_UNUSED(module), PyObject *columns) {
    PyObject *iterator = PyObject_GetIter(columns);
    if (!iterator) return NULL;
    lath_table_builder *builder = lath_table_builder_new();
    bool are_added = add_columns(builder, iterator);
    Py_DECREF(iterator);
    if (!are_added) {
        lath_table_builder_free(builder);
        return NULL;
    }
    lath_table *table = NULL;
    lath_error err;
    PyThreadState *state = PyEval_SaveThread();
    lath_status status = lath_table_builder_finish(builder, &table, &err);
    PyEval_RestoreThread(state);
    return status == LATH_OK ? py_table_wrap(table) : py_raise(status, &err);
}

PyMethodDef py_builder_functions[] = {{"build_table", build_table, METH_O, NULL}, {0}};
