# libFuzzer targets for the parsers that this project wrote. They need clang.
add_custom_target(curepro_fuzzers)
foreach(name range case_file command_line compiler_output fat_binary build_log guard)
  add_executable(fuzz_${name} entry.cpp ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE curepro_report)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(curepro_fuzzers fuzz_${name})
endforeach()
