# SPDX-License-Identifier: GPL-2.0-only
option(FT_FUZZ "Build ft-fuzz with Clang's libFuzzer; test/fuzz/run does" OFF)
set(targets ft-fuzz-packets.cc ft-fuzz-readers.cc)

if(FT_FUZZ)
  # Only the files under test, in place of the whole library.
  set(parsers ${ft_sources})
  list(FILTER parsers INCLUDE REGEX
    "/topology/|/ft-(cells|rows|table|text|json-records|input-files|csv-file|fault-(action|log|schedule|names|plan|recipes)|host-set|vertex-names|fault-trace|decree|decision-log|link-core|.*-wire)\\.cc|/consensus/.*-core")
  list(TRANSFORM parsers PREPEND ${ft_dir}/)
  add_executable(ft-fuzz ft-fuzz-entry.cc ${targets} ${parsers})
  set(sanitizers -fsanitize=fuzzer,address,undefined)
  target_compile_options(ft-fuzz PRIVATE -O1 -gline-tables-only ${sanitizers} -fno-sanitize-recover=all)
  target_link_options(ft-fuzz PRIVATE ${sanitizers} -Wl,--as-needed)
  target_compile_definitions(ft-fuzz PRIVATE _GLIBCXX_ASSERTIONS
    $<TARGET_PROPERTY:fault-tolerance,COMPILE_DEFINITIONS>)
  target_include_directories(ft-fuzz PRIVATE ${ft_include})
  get_target_property(libraries fault-tolerance LINK_LIBRARIES)
  target_link_libraries(ft-fuzz PRIVATE ${libraries})
elseif(GTest_FOUND)
  add_executable(ft-fuzz-seeds EXCLUDE_FROM_ALL ft-fuzz-seeds-test.cc ft-fuzz-entry.cc ${targets})
  target_link_libraries(ft-fuzz-seeds PRIVATE fault-tolerance GTest::gtest_main)
  add_test(NAME fuzz/seeds COMMAND ft-fuzz-seeds)
  add_dependencies(tests ft-fuzz-seeds)
endif()
