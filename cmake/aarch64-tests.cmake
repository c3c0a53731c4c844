# A toolchain that compiles the library for AArch64 and runs the kernel tests under qemu-user.
#
# It needs no AArch64 package but the C library. The codecs' headers are the host's, and the kernel tests
# call no codec, so the linker never looks for one. xxHash comes whole from its header.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_C_FLAGS_INIT "-idirafter /usr/include -DXXH_INLINE_ALL")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
set(LATH_KERNEL_TESTS_ONLY ON)
