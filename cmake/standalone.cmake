# SPDX-License-Identifier: GPL-2.0-only
#
# The build against an installed ns-3. Programs go to bin/.
option(FT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

find_program(FT_CCACHE ccache)
if(FT_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${ft_dir} ${FT_CCACHE})
endif()

add_compile_options(-Wall -Wextra)
if(FT_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(ns3 REQUIRED)

# Headers are included flat, as ns3/NAME, just as in an ns-3 tree.
set(ft_include ${CMAKE_BINARY_DIR}/include)
set(ft_module_header "")
foreach(header ${ft_headers})
  get_filename_component(name ${header} NAME)
  file(RELATIVE_PATH relative ${ft_include}/ns3 ${ft_dir}/${header})
  file(CONFIGURE OUTPUT ${ft_include}/ns3/${name} CONTENT "#include \"${relative}\"\n")
  string(APPEND ft_module_header "#include \"${name}\"\n")
endforeach()
file(CONFIGURE OUTPUT ${ft_include}/ns3/fault-tolerance-module.h CONTENT "${ft_module_header}")

add_library(fault-tolerance SHARED ${ft_sources})
# Without absolute paths in the units, ccache serves every checkout.
set_target_properties(fault-tolerance PROPERTIES UNITY_BUILD_RELOCATABLE ON)
# Classes change their layout from one minor version to the next.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" ft_abi_version ${ft_version})
set_target_properties(fault-tolerance PROPERTIES OUTPUT_NAME ns3-fault-tolerance
  SOVERSION ${ft_abi_version})
target_include_directories(fault-tolerance PUBLIC $<BUILD_INTERFACE:${ft_include}>)
target_compile_features(fault-tolerance INTERFACE cxx_std_17)
# The package exports no definitions, and logging changes the size of ns-3's classes.
target_compile_definitions(fault-tolerance PUBLIC NS3_LOG_ENABLE NS3_ASSERT_ENABLE)
target_compile_options(fault-tolerance PRIVATE -fno-semantic-interposition)
target_link_libraries(fault-tolerance PUBLIC Boost::headers
  PRIVATE ICU::uc LibXml2::LibXml2 nlohmann_json::nlohmann_json ZLIB::ZLIB ${CMAKE_DL_LIBS})
foreach(module core network internet csma point-to-point traffic-control wifi mobility
    propagation)
  if(TARGET ns3::${module})
    target_link_libraries(fault-tolerance PUBLIC ns3::${module})
  else()
    target_link_libraries(fault-tolerance PUBLIC ns3::lib${module})
  endif()
endforeach()

enable_testing()
add_subdirectory(examples)
add_subdirectory(bindings)
add_subdirectory(test)
include(cmake/install.cmake)
