cmake_minimum_required(VERSION 3.18)
project(lath VERSION 0.1.0 LANGUAGES C)

option(LATH_WERROR "Treat compiler warnings as errors" OFF)
option(LATH_TESTS "Build the C tests" OFF)
option(LATH_PYTHON "Build the Python package, in python/ of the build tree" OFF)
set(LATH_ARROW_DIR "" CACHE PATH "The folder of the pyarrow package; if set, the benchmarks are built")

# A project that includes this one chooses for itself.
if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE LATH_VERSION="${PROJECT_VERSION}")
# Contraction is off because a fused multiply-add would round differently on each instruction set.
add_compile_options(-Wall -Wextra -Wshadow -Wvla -ffp-contract=off $<$<BOOL:${LATH_WERROR}>:-Werror>
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")

include(cmake/kernels.cmake)
if(NOT LATH_KERNEL_TESTS_ONLY)
    include(cmake/dependencies.cmake)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/kernels/")
add_library(lath_objects OBJECT ${library_sources})
target_include_directories(lath_objects PRIVATE include src)
target_link_libraries(lath_objects PRIVATE ${LATH_DEPENDENCIES})

# These have no loop over values, so -O3 would only make them larger.
set(plumbing_sources ${library_sources})
set(plumbing_of_csv "header|open|pool|read|relay|sample|schema|sizing|titles|totals")
list(FILTER plumbing_sources INCLUDE REGEX
     "/src/(pipeline/(dataset/|tasks/)?|parquet/|query/where|column/type|csv/(${plumbing_of_csv}))[^/]*$")
set_source_files_properties(${plumbing_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

function(lath_add_library target kind exported_name)
    add_library(${target} ${kind} $<TARGET_OBJECTS:lath_objects> ${LATH_KERNEL_OBJECTS})
    add_library(lath::${exported_name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME lath EXPORT_NAME ${exported_name})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE m "$<BUILD_INTERFACE:${LATH_DEPENDENCIES}>"
                                            "$<INSTALL_INTERFACE:${LATH_DEPENDENCY_NAMES}>")
endfunction()

lath_add_library(lath STATIC static)
if(LATH_KERNEL_TESTS_ONLY)
    enable_testing()
    add_subdirectory(tests)
    return()
endif()

# Until 1.0, each minor version may change the binary interface.
lath_add_library(lath_shared SHARED lath)
set_target_properties(lath_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(lath_command ${command_sources})
set_target_properties(lath_command PROPERTIES OUTPUT_NAME lath)
target_link_libraries(lath_command PRIVATE lath)
include(cmake/install.cmake)

if(LATH_PYTHON)
    add_subdirectory(python)
endif()

if(LATH_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(fuzz)
    # The tests build these against an installed copy. This target only shows them to the linter.
    file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
    add_library(examples OBJECT EXCLUDE_FROM_ALL ${example_sources})
    target_link_libraries(examples PRIVATE lath)
endif()

if(LATH_ARROW_DIR)
    add_subdirectory(bench)
endif()
