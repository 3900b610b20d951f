# SPDX-License-Identifier: GPL-2.0-only
#
# What `cmake --install` puts under a prefix. The installed tree can be moved as a whole.
set(CMAKE_INSTALL_DOCDIR share/doc/ns3-fault-tolerance)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# An ns-3 under a prefix of its own is found there.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(fault-tolerance PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

function(ft_install_program name)
  file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH $ORIGIN/${to_library})
  install(TARGETS ${name})
endfunction()

install(TARGETS fault-tolerance EXPORT fault-tolerance-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${ft_headers} ${ft_include}/ns3/fault-tolerance-module.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ns3)
install(FILES cmake/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES examples/faults.csv DESTINATION ${CMAKE_INSTALL_DATADIR}/fault-tolerance)
install(FILES ${ft_examples} DESTINATION ${CMAKE_INSTALL_DATADIR}/fault-tolerance/examples)

# find_package(fault-tolerance) takes the installed tree, or the build folder.
set(ft_config ${CMAKE_BINARY_DIR}/fault-tolerance-config)
set(ft_config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/fault-tolerance)
configure_file(cmake/config.cmake.in ${ft_config}.cmake @ONLY)
write_basic_package_version_file(${ft_config}-version.cmake VERSION ${ft_version}
  COMPATIBILITY SameMajorVersion)
install(FILES ${ft_config}.cmake ${ft_config}-version.cmake DESTINATION ${ft_config_dir})
install(EXPORT fault-tolerance-targets NAMESPACE ns3:: DESTINATION ${ft_config_dir})
export(EXPORT fault-tolerance-targets NAMESPACE ns3::)

include(cmake/debian.cmake)
