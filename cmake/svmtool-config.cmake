# Read by find_package(svmtool). Defines svmtool::svmtool.
if(TARGET svmtool::svmtool)
  return()
endif()

# The interface has cv::Mat in it. OpenCV's own CMake package demands all of its modules; core is enough.
find_path(svmtool_OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(svmtool_OPENCV_CORE_LIBRARY opencv_core)
if(NOT svmtool_OPENCV_INCLUDE_DIR OR NOT svmtool_OPENCV_CORE_LIBRARY)
  set(svmtool_FOUND FALSE)
  set(svmtool_NOT_FOUND_MESSAGE "svmtool needs the headers and library of OpenCV core (Debian: libopencv-core-dev)")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/svmtool-targets.cmake")
set_property(TARGET svmtool::svmtool APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${svmtool_OPENCV_INCLUDE_DIR}")
set_property(TARGET svmtool::svmtool APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${svmtool_OPENCV_CORE_LIBRARY}")
