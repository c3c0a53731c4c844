# Compiles every src/kernels/*.c once per instruction set. Sets LATH_KERNEL_OBJECTS.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(instruction_sets portable avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(instruction_sets portable neon)
else()
    set(instruction_sets portable)
endif()

# src/kernels/isa/dispatch.c checks the processor for these same features.
set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mpclmul)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2)

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Without this, GCC rebuilds vector constants in each iteration, which doubles the time of some loops.
    set(x86_tuning -fira-loop-pressure)
    # Constants that find no register are read from memory, not moved in from a general register and
    # broadcast. That saves up to 30% of a loop.
    list(APPEND x86_tuning -mtune-ctrl=^inter_unit_moves_to_vec)
    list(APPEND avx2_flags ${x86_tuning})
    list(APPEND avx512_flags ${x86_tuning})
    # Splitting paths turns conditional moves into branches, which mispredict on data.
    set(portable_flags -fno-split-paths)
endif()

add_library(lath_dispatch OBJECT src/kernels/isa/dispatch.c src/kernels/isa/bit_lists.c)
target_include_directories(lath_dispatch PRIVATE include src)
set(LATH_KERNEL_OBJECTS $<TARGET_OBJECTS:lath_dispatch>)

file(GLOB kernel_sources CONFIGURE_DEPENDS src/kernels/*.c)
foreach(isa IN LISTS instruction_sets)
    add_library(lath_${isa} OBJECT ${kernel_sources})
    target_include_directories(lath_${isa} PRIVATE include src)
    target_compile_options(lath_${isa} PRIVATE ${${isa}_flags})
    target_compile_definitions(lath_${isa} PRIVATE LATH_ISA_NAME=${isa} LATH_ISA_HEADER="kernels/isa/${isa}.h")
    list(APPEND LATH_KERNEL_OBJECTS $<TARGET_OBJECTS:lath_${isa}>)
endforeach()
