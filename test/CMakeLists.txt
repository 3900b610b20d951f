# SPDX-License-Identifier: GPL-2.0-only
#
# The tests of the standalone build. Inside an ns-3 tree, test.py runs the suites.
find_package(GTest)
# Debian's own Python comes first, because that is where its pytest is.
find_program(FT_PYTHON python3 HINTS /usr/bin)

# ns-3 TestSuites: whole simulations.
list(TRANSFORM ft_suites PREPEND ${ft_dir}/ OUTPUT_VARIABLE suite_sources)
add_executable(ft-test-runner EXCLUDE_FROM_ALL ft-test-runner.cc ${suite_sources})
target_link_libraries(ft-test-runner PRIVATE fault-tolerance)
foreach(source ${ft_suites})
  if(source MATCHES "/(ft-.*)-test-suite\\.cc$")
    add_test(NAME suite/${CMAKE_MATCH_1} COMMAND ft-test-runner --suite=${CMAKE_MATCH_1} --verbose)
  endif()
endforeach()
add_custom_target(tests DEPENDS ft-test-runner)

# GoogleTest: the cores, readers and checkers, without a simulation.
if(GTest_FOUND)
  include(GoogleTest)
  file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cc)
  add_executable(ft-unit-tests EXCLUDE_FROM_ALL ${unit_sources})
  target_link_libraries(ft-unit-tests PRIVATE fault-tolerance GTest::gmock GTest::gtest_main)
  gtest_discover_tests(ft-unit-tests TEST_PREFIX unit/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  add_dependencies(tests ft-unit-tests)
endif()

# Users' protocols, which the tests load as users do.
add_library(ft-test-protocols MODULE EXCLUDE_FROM_ALL protocols/ft-test-protocols.cc
  ${ft_dir}/doc/source/voting/voting.cc)
target_link_libraries(ft-test-protocols PRIVATE fault-tolerance)
add_dependencies(tests ft-test-protocols)

# pytest: the programs, as users run them.
set(sanitizer_runtime)
foreach(library libasan.so libstdc++.so)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(APPEND sanitizer_runtime "${path} ")
endforeach()
file(GLOB program_tests CONFIGURE_DEPENDS programs/test_*.py)
foreach(script ${program_tests})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME programs/${name} COMMAND ${FT_PYTHON} -m pytest -q -rs -p no:cacheprovider ${script})
  set(environment FT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} PYTHONDONTWRITEBYTECODE=1
    LSAN_OPTIONS=suppressions=${ft_dir}/test/leaks.supp:print_suppressions=0)
  if(FT_SANITIZE AND name MATCHES "^test_(python|campaign)")
    # The interpreter is not sanitized: it must load the runtime first, and it leaks by design.
    list(APPEND environment "LD_PRELOAD=${sanitizer_runtime}" ASAN_OPTIONS=detect_leaks=0)
  endif()
  set_tests_properties(programs/${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

# Each benchmark is a program: ./run ft-bench-NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS benchmark/ft-bench-*.cc)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE fault-tolerance)
  add_dependencies(tests ${name})
endforeach()

# The fuzzers, and a replay of their seeds.
add_subdirectory(fuzz)
