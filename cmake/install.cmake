# SPDX-License-Identifier: GPL-2.0-only
#
# What `cmake --install` puts under a prefix. The installed tree can be moved as a whole.
set(CMAKE_INSTALL_DOCDIR share/doc/ns3-fault-tolerance)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Binaries find the library relative to themselves, and ns-3 where it was when they were linked.
function(ft_install_binary target folder)
  get_filename_component(full ${folder} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH to_library ${full} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_library})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

set_property(TARGET fault-tolerance PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fault-tolerance EXPORT fault-tolerance-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${ft_headers} ${ft_include}/ns3/fault-tolerance-module.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ns3)
install(FILES cmake/debian/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES examples/faults.csv wireshark/fault-tolerance.lua
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fault-tolerance)
install(FILES ${ft_examples} DESTINATION ${CMAKE_INSTALL_DATADIR}/fault-tolerance/examples)

# Tutorials are for reading, and install as source alone.
foreach(source ${ft_examples})
  get_filename_component(name ${source} NAME_WE)
  if(NOT name MATCHES "tutorial$|^ft-own-")
    ft_install_binary(${name} ${CMAKE_INSTALL_BINDIR})
  endif()
endforeach()

# Without its extension, the Python package still reads results and draws reports.
set(FT_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes")
install(DIRECTORY bindings/fault_tolerance DESTINATION ${FT_INSTALL_PYTHONDIR}
  PATTERN __pycache__ EXCLUDE)
if(TARGET ft-python)
  ft_install_binary(ft-python ${FT_INSTALL_PYTHONDIR}/fault_tolerance)
endif()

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
