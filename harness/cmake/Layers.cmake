# curepro_add_sources(TARGET FILE...) compiles the files in one batch, since library headers
# dominate the build. CUREPRO_UNITY=OFF compiles each by itself.
function(curepro_add_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CUREPRO_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# curepro_add_layer(FOLDER) makes src/FOLDER the library curepro_FOLDER, on top of the layers that
# were added before it.
#
# src is on no include path. Each layer offers links to its own headers instead, so an #include of
# a later layer does not compile. CUREPRO_LAYER_FILES lists the files of all layers so far.
#
# With PRECOMPILE, the library headers and HEADERS are parsed once, for this layer and all later.
function(curepro_add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg PRECOMPILE "" HEADERS)
  string(MAKE_C_IDENTIFIER ${folder} name)
  set(target curepro_${name})
  file(GLOB files CONFIGURE_DEPENDS src/${folder}/*.cpp src/${folder}/*.hpp)
  add_library(${target} STATIC)
  curepro_add_sources(${target} ${files})

  set(links ${CMAKE_CURRENT_BINARY_DIR}/include/${name})
  file(REMOVE_RECURSE ${links})
  file(MAKE_DIRECTORY ${links}/${folder})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME header)
    if(header MATCHES "\\.hpp$")
      file(CREATE_LINK ${file} ${links}/${folder}/${header} SYMBOLIC)
    endif()
  endforeach()
  target_include_directories(${target} PUBLIC ${links})

  if(CUREPRO_TOP_LAYER)
    target_link_libraries(${target} PUBLIC ${CUREPRO_TOP_LAYER})
  else()
    target_link_libraries(${target} PUBLIC curepro_options)
  endif()
  if(arg_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE
      <filesystem> <fstream> <functional> <map> <mutex> <random> <set> <thread>
      <fmt/format.h> <nlohmann/json.hpp> ${arg_HEADERS})
    set(CUREPRO_PRECOMPILED ${target} PARENT_SCOPE)
  else()
    target_precompile_headers(${target} REUSE_FROM ${CUREPRO_PRECOMPILED})
  endif()
  set(CUREPRO_TOP_LAYER ${target} PARENT_SCOPE)
  set(CUREPRO_LAYER_FILES ${CUREPRO_LAYER_FILES} ${files} PARENT_SCOPE)
endfunction()
