# SPDX-License-Identifier: GPL-2.0-only
foreach(source ${ft_examples})
  get_filename_component(name ${source} NAME_WE)
  if(COMMAND build_lib_example)
    build_lib_example(NAME ${name} SOURCE_FILES ${name}.cc LIBRARIES_TO_LINK ${libfault-tolerance})
  else()
    add_executable(${name} ${name}.cc)
    target_link_libraries(${name} PRIVATE fault-tolerance)
    # Tutorials are for reading, and install as source alone.
    if(NOT name MATCHES "tutorial$|^ft-own-")
      ft_install_program(${name})
    endif()
  endif()
endforeach()
