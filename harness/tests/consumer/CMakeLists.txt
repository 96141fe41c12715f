# A user's project that fetches curepro from a git URL. scripts/build-fetched builds it.
cmake_minimum_required(VERSION 3.21)
project(consumer NONE)
enable_testing()

include(FetchContent)
FetchContent_Declare(curepro GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(curepro)
curepro_add_cases(cases PREFIX bugs/)
