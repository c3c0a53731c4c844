#include "module.h"

static PyObject *errors; /* the module lath._errors */

/* A path in a message may be in any encoding. */
static PyObject *text_of(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

PyObject *py_raise(lath_status status, const lath_error *err) {
    static const char *const kinds[] = {
        [LATH_USAGE] = "UsageError",
        [LATH_CORRUPT] = "DataError",
        [LATH_UNSUPPORTED] = "UnsupportedError",
        [LATH_IO] = "FileError",
        [LATH_CLOSED_PIPE] = "FileError",
        [LATH_NO_MEMORY] = "OutOfMemoryError",
        [LATH_CANCELLED] = "Error",
    };
    PyObject *error = PyObject_CallMethod(errors, "make", "sNNKNi", kinds[status], text_of(err->message),
                                          text_of(err->file), (unsigned long long)err->line,
                                          text_of(err->column), err->code);
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

bool py_warn(PyObject *note) {
    PyObject *result = PyObject_CallMethod(errors, "warn", "O", note);
    Py_XDECREF(result);
    return result != NULL;
}

void py_free_instance(void *self) {
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *list_options(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    size_t count = 0;
    while (lath_option_at(count)) count++;
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        const lath_option *option = lath_option_at(i);
        PyObject *item = Py_BuildValue("szs", option->name, option->value_name, option->help);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0) Py_CLEAR(list);
    }
    return list;
}

static PyMethodDef functions[] = {{"options", list_options, METH_NOARGS, NULL}, {0}};

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

static bool fill_module(PyObject *module) {
    errors = PyImport_ImportModule("lath._errors");
    if (!errors) return false;
    const char *instruction_set = NULL;
    lath_error err;
    lath_status status = lath_instruction_set(&instruction_set, &err);
    if (status != LATH_OK) return py_raise(status, &err);
    return add_type(module, &py_job_spec, &py_job_type) && add_type(module, &py_table_spec, &py_table_type) &&
           PyModule_AddFunctions(module, py_array_functions) == 0 &&
           PyModule_AddFunctions(module, py_capsule_functions) == 0 &&
           PyModule_AddFunctions(module, py_job_functions) == 0 &&
           PyModule_AddFunctions(module, py_task_functions) == 0 &&
           PyModule_AddStringConstant(module, "version", lath_version()) == 0 &&
           PyModule_AddStringConstant(module, "instruction_set", instruction_set) == 0;
}

PyMODINIT_FUNC PyInit__lath(void);

PyMODINIT_FUNC PyInit__lath(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lath._lath", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill_module(module)) Py_CLEAR(module);
    return module;
}
