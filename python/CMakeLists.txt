# The extension module, for the stable ABI of Python 3.10 and later.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB extension_sources CONFIGURE_DEPENDS extension/*.c)
add_library(lath_python MODULE ${extension_sources})
set_target_properties(lath_python PROPERTIES OUTPUT_NAME _lath PREFIX "" SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY lath)
target_compile_definitions(lath_python PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(lath_python PRIVATE lath Python::Module)
# Another copy of the library in the process must not be mixed with this one.
target_link_options(lath_python PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
    install(TARGETS lath_python DESTINATION lath COMPONENT wheel)
    install(PROGRAMS $<TARGET_FILE:lath_command> DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
    # The terms of the codecs that auditwheel adds, from where Debian and Ubuntu keep them.
    foreach(codec IN ITEMS brotli deflate isal lz4 snappy xxhash zstd)
        install(FILES /usr/share/doc/lib${codec}-dev/copyright DESTINATION ${SKBUILD_METADATA_DIR}/licenses
                RENAME lib${codec} OPTIONAL COMPONENT wheel)
    endforeach()
    return()
endif()

# With links to the sources, this folder of the build tree holds the whole package.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lath)
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lath/*.py)
foreach(file IN LISTS package_files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
endforeach()
