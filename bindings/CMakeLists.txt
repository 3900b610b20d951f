# SPDX-License-Identifier: GPL-2.0-only
#
# The Python package's extension, as python/fault_tolerance/_core in the build folder.

# Debian's own Python comes first, because that is where its libraries are.
find_program(FT_PYTHON python3 HINTS /usr/bin)
set(Python_EXECUTABLE ${FT_PYTHON})
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 QUIET CONFIG)
endif()
if(NOT pybind11_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/python)
Python_add_library(ft-python MODULE WITH_SOABI extension/ft-python-sweep.cc extension/ft-module.cc
  extension/ft-programs.cc extension/ft-python-protocol.cc extension/ft-trace-taps.cc)
set_target_properties(ft-python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH $ORIGIN
  INSTALL_RPATH_USE_LINK_PATH ON LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/python/fault_tolerance)
# Little time is spent in the glue to Python, and it is slow to optimize.
set_property(SOURCE extension/ft-module.cc PROPERTY COMPILE_OPTIONS -O0)
target_link_libraries(ft-python PRIVATE fault-tolerance pybind11::headers
  nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# What the wheel holds beside the Python files.
install(TARGETS ft-python DESTINATION fault_tolerance COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES $<TARGET_FILE:fault-tolerance> RENAME $<TARGET_SONAME_FILE_NAME:fault-tolerance>
  DESTINATION fault_tolerance COMPONENT wheel EXCLUDE_FROM_ALL)
