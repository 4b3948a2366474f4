include(CMakePackageConfigHelpers)

get_property(modules GLOBAL PROPERTY crashreel_modules)

install(TARGETS command)
install(TARGETS crashreel EXPORT crashreel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${modules} DESTINATION ${CMAKE_INSTALL_LIBDIR}/crashreel)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/crashreel/${folder})
endforeach()
install(DIRECTORY examples DESTINATION share/crashreel)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The command writes its own manual page and completion, from the tables that parse its options.
add_custom_command(OUTPUT crashreel.1 crashreel.bash
  COMMAND command manual > crashreel.1
  COMMAND command completion > crashreel.bash
  DEPENDS command)
add_custom_target(manual ALL DEPENDS crashreel.1 crashreel.bash)
install(FILES ${PROJECT_BINARY_DIR}/crashreel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/crashreel.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME crashreel)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/crashreel)
install(EXPORT crashreel NAMESPACE crashreel:: FILE crashreel-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(crashreel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/crashreel-config.cmake ${PROJECT_BINARY_DIR}/crashreel-config-version.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The crashreel authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Draws simulated or recorded crashes as MP4, PNG, SVG and PDF, with no GPU or display.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libeigen3-dev, fonts-noto-core, python3-numpy")
include(CPack)
