# Each tests/<layer>/test_*.c is one cmocka program.

lath_require(cmocka cmocka.h libcmocka-dev)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source} ${support_sources})
    target_include_directories(${name} PRIVATE . ../src)
    target_link_libraries(${name} PRIVATE lath lath::cmocka)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
