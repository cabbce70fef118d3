add_library(svmtool_core STATIC)
target_include_directories(svmtool_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(svmtool_core PUBLIC fmt::fmt hwy::hwy system::opencv_core system::opencv_imgproc)

# The layers, lowest first. Each may include only those before it; scripts/check_includes.py reads this list.
set(layers base io image features dataset kernel svm model training evaluation audit report)
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()
svmtool_compile_by_folder(svmtool_core)
