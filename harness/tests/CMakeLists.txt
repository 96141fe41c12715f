find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising the tests would double the time of a first build.
set(CMAKE_CXX_FLAGS_RELEASE "")

add_executable(curepro_tests)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
curepro_add_sources(curepro_tests ${sources})
target_compile_definitions(curepro_tests PRIVATE CUREPRO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(curepro_tests PRIVATE .)
target_link_libraries(curepro_tests PRIVATE curepro_harness GTest::gtest_main)
gtest_discover_tests(curepro_tests TEST_PREFIX harness/ DISCOVERY_TIMEOUT 60 PROPERTIES LABELS harness)

if(CUREPRO_FUZZ)
  add_subdirectory(fuzz)
endif()
