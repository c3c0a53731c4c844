# Finds the system libraries. Sets LATH_DEPENDENCIES to their targets, and LATH_DEPENDENCY_NAMES to the names
# by which users of the installed static library link them.

find_package(Threads REQUIRED)
set(LATH_DEPENDENCIES Threads::Threads)
set(LATH_DEPENDENCY_NAMES pthread)

function(lath_require library header package)
    find_library(${library}_LIBRARY ${library})
    find_path(${library}_INCLUDE_DIR ${header})
    if(NOT ${library}_LIBRARY OR NOT ${library}_INCLUDE_DIR)
        message(FATAL_ERROR "The ${library} library is missing. On Debian or Ubuntu, install ${package}.")
    endif()
    add_library(lath::${library} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(lath::${library} PROPERTIES IMPORTED_LOCATION ${${library}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
    set(LATH_DEPENDENCIES ${LATH_DEPENDENCIES} lath::${library} PARENT_SCOPE)
    set(LATH_DEPENDENCY_NAMES ${LATH_DEPENDENCY_NAMES} ${library} PARENT_SCOPE)
endfunction()

lath_require(zstd zstd.h libzstd-dev)
lath_require(snappy snappy-c.h libsnappy-dev)
lath_require(lz4 lz4.h liblz4-dev)
lath_require(brotlidec brotli/decode.h libbrotli-dev)
lath_require(brotlienc brotli/encode.h libbrotli-dev)
lath_require(xxhash xxhash.h libxxhash-dev)
lath_require(deflate libdeflate.h libdeflate-dev)
lath_require(isal isa-l/crc.h libisal-dev)
