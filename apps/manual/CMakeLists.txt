# The manual pages and the shell completions are written at build time, from the definitions of the commands.
add_executable(write_manual completions.cpp main.cpp man_page.cpp)
# Linking the shared library proves that it exports all that the commands use.
target_link_libraries(write_manual PRIVATE svmtool_cli svmtool_library)
target_compile_options(write_manual PRIVATE $<$<CONFIG:Release>:-O0>)
svmtool_precompile(write_manual)

set(folder ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${folder}/man1/svmtool.1
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
                   COMMAND write_manual ${folder}
                   DEPENDS write_manual VERBATIM)
add_custom_target(svmtool_manual ALL DEPENDS ${folder}/man1/svmtool.1)

install(DIRECTORY ${folder}/man1 TYPE MAN)
install(DIRECTORY ${folder}/bash/ DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${folder}/zsh/ DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(DIRECTORY ${folder}/fish/ DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
