# Each tests/<layer>/test_*.c is one cmocka program.

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_link_libraries(test_support PUBLIC lath)

if(LATH_KERNEL_TESTS_ONLY)
    target_include_directories(test_support PUBLIC support/cross)
    file(GLOB test_sources CONFIGURE_DEPENDS kernels/test_*.c)
else()
    lath_require(cmocka cmocka.h libcmocka-dev)
    target_link_libraries(test_support PUBLIC lath::cmocka)
    file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
endif()

foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# What tests/faults/test_*.py preload and run. The shim lies in front of a sanitizer's own malloc.
if(NOT LATH_KERNEL_TESTS_ONLY)
    add_library(fault_shim MODULE faults/shim.c)
    target_compile_options(fault_shim PRIVATE -fno-sanitize=all -fno-builtin -U_FORTIFY_SOURCE)
    target_link_options(fault_shim PRIVATE -fno-sanitize=all)
    target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
    add_executable(fault_caller faults/caller.c)
    target_link_libraries(fault_caller PRIVATE lath)
endif()
