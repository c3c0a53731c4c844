# Installs the libraries with what finds them, and the command with the man page and the shell completions
# that it prints.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/generated)

install(DIRECTORY include/lath TYPE INCLUDE)
install(TARGETS lath lath_shared EXPORT lath INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT lath NAMESPACE lath:: FILE lath-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lath)
write_basic_package_version_file(${generated}/lath-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/lath-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lath)

# The paths in lath.pc start from its own folder, since the prefix can still change when installing.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN LATH_DEPENDENCY_NAMES " -l" pc_dependencies)
configure_file(cmake/lath.pc.in ${generated}/lath.pc @ONLY)
install(FILES ${generated}/lath.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS lath_command)

function(lath_install_generated what folder name)
    set(file ${generated}/${name})
    add_custom_command(TARGET lath_command POST_BUILD COMMAND lath_command --generate ${what} > ${file})
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

# A command for another processor cannot be run here.
if(NOT CMAKE_CROSSCOMPILING)
    lath_install_generated(man man/man1 lath.1)
    lath_install_generated(bash bash-completion/completions lath)
    lath_install_generated(zsh zsh/site-functions _lath)
    lath_install_generated(fish fish/vendor_completions.d lath.fish)
endif()
