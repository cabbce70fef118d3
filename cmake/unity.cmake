# Most of the build's time goes into reading the same library headers again, so the sources of one folder are compiled
# as one unit. Names in their anonymous namespaces must therefore differ. -DSVMTOOL_UNITY=OFF compiles each by itself.
option(SVMTOOL_UNITY "Compile the sources of each folder as one unit" ON)

function(svmtool_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SVMTOOL_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    # Highway's files include themselves, and every kernel's file uses the same names.
    file(STRINGS ${source} includes_itself REGEX "HWY_TARGET_INCLUDE")
    if(NOT includes_itself AND NOT folder STREQUAL "kernels")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()
