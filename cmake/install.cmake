# Installs the command, with the man page and the shell completions that it prints.

include(GNUInstallDirs)
install(TARGETS lath_command)

function(lath_install_generated what folder name)
    set(file ${CMAKE_BINARY_DIR}/generated/${name})
    add_custom_command(TARGET lath_command POST_BUILD COMMAND lath_command --generate ${what} > ${file})
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

# A command for another processor cannot be run here.
if(NOT CMAKE_CROSSCOMPILING)
    file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/generated)
    lath_install_generated(man man/man1 lath.1)
    lath_install_generated(bash bash-completion/completions lath)
    lath_install_generated(zsh zsh/site-functions _lath)
    lath_install_generated(fish fish/vendor_completions.d lath.fish)
endif()
