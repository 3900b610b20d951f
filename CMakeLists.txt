# SPDX-License-Identifier: GPL-2.0-only
#
# Builds the module inside an ns-3 tree, as contrib/fault-tolerance, or alone against an installed
# ns-3.
if(NOT COMMAND build_lib)
  cmake_minimum_required(VERSION 4.4)
  project(fault-tolerance CXX)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "fault-tolerance needs GCC 16, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Name another in CXX, and configure a new build folder.")
endif()

option(FT_WERROR "Treat warnings in the module as errors" OFF)
if(FT_WERROR)
  add_compile_options(-Werror)
endif()

set(ft_dir ${CMAKE_CURRENT_SOURCE_DIR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
file(GLOB_RECURSE ft_sources RELATIVE ${ft_dir} CONFIGURE_DEPENDS model/*.cc helper/*.cc programs/*.cc)
file(GLOB_RECURSE ft_headers RELATIVE ${ft_dir} CONFIGURE_DEPENDS model/*.h helper/*.h programs/*.h)
file(GLOB ft_suites RELATIVE ${ft_dir} CONFIGURE_DEPENDS test/suites/*.cc)
file(GLOB ft_examples RELATIVE ${ft_dir} CONFIGURE_DEPENDS examples/*.cc)
file(STRINGS VERSION ft_version)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(ICU 60 REQUIRED COMPONENTS uc)
find_package(LibXml2 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(ZLIB REQUIRED)

if(COMMAND build_lib)
  include_directories(SYSTEM ${Boost_INCLUDE_DIRS} ${ICU_INCLUDE_DIRS} ${LIBXML2_INCLUDE_DIRS}
    ${ZLIB_INCLUDE_DIRS} $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
  # The singletons in ns-3.37's headers draw this warning.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-template-id-cdtor>)
  # These files of ns-3.37 lack an include that GCC 13 and later need. ns-3 reads src after contrib.
  function(ft_mend_wifi)
    foreach(name sta-wifi-mac wifi-assoc-manager wifi-default-assoc-manager
        wifi-remote-station-manager)
      set_property(SOURCE src/wifi/model/${name}.cc DIRECTORY src/wifi APPEND PROPERTY
        COMPILE_OPTIONS -include cstdint)
    endforeach()
  endfunction()
  if(NS3_VER STREQUAL 3.37)
    cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL ft_mend_wifi)
  endif()
  set(ft_mpi)
  if(${ENABLE_MPI})
    include_directories(SYSTEM ${MPI_CXX_INCLUDE_DIRS})
    set(ft_mpi ${libmpi} ${MPI_CXX_LIBRARIES})
  endif()
  # ns-3 finds the modules that this one needs by scanning this text.
  build_lib(
    LIBNAME fault-tolerance
    SOURCE_FILES ${ft_sources}
    HEADER_FILES ${ft_headers}
    LIBRARIES_TO_LINK ${libcore} ${libnetwork} ${libinternet} ${libcsma} ${libpoint-to-point}
                      ${libtraffic-control} ${libwifi} ${libmobility} ${libpropagation}
                      ${ICU_LIBRARIES} ${LIBXML2_LIBRARIES} ${ZLIB_LIBRARIES} ${CMAKE_DL_LIBS}
                      ${ft_mpi}
    TEST_SOURCES ${ft_suites})
  set(ft_ns3_version ${NS3_VER})
else()
  include(cmake/standalone.cmake)
  set(ft_ns3_version ${ns3_VERSION})
endif()

# Each folder compiles as one unit, which takes a third of the time. Only the sources are C++23: the
# headers also serve ns-3 trees and cppyy, which may have C++17.
option(FT_UNITY "Compile each folder of the module as one unit" ON)
foreach(source ${ft_sources})
  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
endforeach()
# The library's target has had these names in ns-3.
foreach(target fault-tolerance libfault-tolerance libfault-tolerance-obj)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES CXX_STANDARD 23 DISABLE_PRECOMPILE_HEADERS ON
      UNITY_BUILD ${FT_UNITY} UNITY_BUILD_MODE GROUP)
  endif()
endforeach()

set_property(SOURCE model/experiment/ft-summary.cc APPEND PROPERTY COMPILE_DEFINITIONS
  FT_VERSION="${ft_version}" FT_NS3_VERSION="${ft_ns3_version}")
