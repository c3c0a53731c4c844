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
