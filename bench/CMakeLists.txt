# The native parts of `make bench`.

enable_language(CXX)
file(GLOB arrow_libraries ${LATH_ARROW_DIR}/libarrow.so.* ${LATH_ARROW_DIR}/libparquet.so.*)

add_executable(bench_floors native/floors.c)
add_executable(bench_kernels native/kernels.c native/race.c native/bitmap.c native/decimal.c native/delta.c
                             native/delta_design.c native/arrow_delta.cc)
foreach(program bench_floors bench_kernels)
    target_include_directories(${program} PRIVATE ../src ../tests)
    target_link_libraries(${program} PRIVATE lath)
endforeach()

set_target_properties(bench_kernels PROPERTIES CXX_STANDARD 20)
target_include_directories(bench_kernels SYSTEM PRIVATE ${LATH_ARROW_DIR}/include)
target_link_libraries(bench_kernels PRIVATE ${arrow_libraries} ${CMAKE_DL_LIBS})

foreach(isa IN LISTS instruction_sets)
    add_library(two_passes_${isa} OBJECT native/two_passes.c)
    foreach(property INCLUDE_DIRECTORIES COMPILE_OPTIONS COMPILE_DEFINITIONS)
        set_property(TARGET two_passes_${isa} PROPERTY ${property} $<TARGET_PROPERTY:lath_${isa},${property}>)
    endforeach()
    target_link_libraries(bench_kernels PRIVATE two_passes_${isa})
endforeach()
