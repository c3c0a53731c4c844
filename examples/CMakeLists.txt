# Builds the examples against an installed lath, or with -DLATH_SOURCE_DIR=.. against its sources.
cmake_minimum_required(VERSION 3.18)
project(lath_examples LANGUAGES C)

if(LATH_SOURCE_DIR)
    add_subdirectory(${LATH_SOURCE_DIR} lath EXCLUDE_FROM_ALL)
else()
    find_package(lath REQUIRED)
endif()

foreach(example write_arrays read_filtered)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE lath::lath)
endforeach()

add_executable(kernels kernels.c)
target_link_libraries(kernels PRIVATE lath::static)
