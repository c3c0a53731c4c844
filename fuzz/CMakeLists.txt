# Each targets/*.c is one libFuzzer program. They link only with Clang, so they are built only on request.

file(GLOB shared_sources CONFIGURE_DEPENDS *.c)
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL ${shared_sources})
target_include_directories(fuzz_support PUBLIC .)
target_compile_definitions(fuzz_support PRIVATE FIXTURES="${CMAKE_CURRENT_BINARY_DIR}/fixtures")
target_link_libraries(fuzz_support PUBLIC test_support)

add_custom_target(fuzzers)
file(GLOB target_sources CONFIGURE_DEPENDS targets/*.c)
foreach(source IN LISTS target_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endforeach()
