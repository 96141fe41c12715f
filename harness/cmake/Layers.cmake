# curepro_add_sources(TARGET FILE...) compiles the files in large batches, since library headers
# dominate the build. CUREPRO_UNITY=OFF compiles each by itself.
function(curepro_add_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${CUREPRO_UNITY} UNITY_BUILD_BATCH_SIZE ${CUREPRO_UNITY_BATCH})
endfunction()

# curepro_add_layers(TARGET FOLDER...) adds these folders of src, on top of those added before.
# CUREPRO_LAYERS and CUREPRO_LAYER_FILES list the folders and the files so far.
macro(curepro_add_layers target)
  foreach(folder ${ARGN})
    file(GLOB files CONFIGURE_DEPENDS src/${folder}/*.cpp src/${folder}/*.hpp)
    curepro_add_sources(${target} ${files})
    list(APPEND CUREPRO_LAYERS ${folder})
    list(APPEND CUREPRO_LAYER_FILES ${files})
  endforeach()
endmacro()

# curepro_check_layers(TARGET) makes the build fail at an #include of a later folder.
function(curepro_check_layers target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckLayers.cmake)
  add_custom_command(OUTPUT layers.checked VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DLAYERS=${CUREPRO_LAYERS}" -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/src -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${script} ${CUREPRO_LAYER_FILES})
  target_sources(${target} PRIVATE layers.checked)
endfunction()
