cmake_minimum_required(VERSION 3.18)
project(lath VERSION 0.0.1 LANGUAGES C)

option(LATH_WERROR "Treat compiler warnings as errors" OFF)
option(LATH_TESTS "Build the C tests" OFF)
set(LATH_ARROW_DIR "" CACHE PATH "The folder of the pyarrow package; if set, the benchmarks are built")

if(NOT CMAKE_BUILD_TYPE)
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
add_library(lath STATIC ${library_sources} ${LATH_KERNEL_OBJECTS})
target_include_directories(lath PUBLIC include PRIVATE src)
target_link_libraries(lath PRIVATE m ${LATH_DEPENDENCIES})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
if(command_sources AND NOT LATH_KERNEL_TESTS_ONLY)
    add_executable(lath_command ${command_sources})
    set_target_properties(lath_command PROPERTIES OUTPUT_NAME lath)
    target_link_libraries(lath_command PRIVATE lath)
    include(cmake/install.cmake)
endif()

if(LATH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(LATH_ARROW_DIR)
    add_subdirectory(bench)
endif()
