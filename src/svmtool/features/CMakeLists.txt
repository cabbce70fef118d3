set(shared_steps colour_histogram.cpp histogram.cpp log_covariance.cpp orientation.cpp patterns.cpp picture.cpp
                 plane.cpp responses.cpp samples.cpp)
set(descriptors coherence.cpp contours.cpp covariance.cpp hsv.cpp layout.cpp lbp.cpp quantiles.cpp rgb.cpp rilbp.cpp
                structure.cpp texture.cpp)

# A library of its own, because its pixel loops need flags of their own to be vectorised: -O3, and square roots that do
# not set errno. The results are the same either way.
add_library(svmtool_features OBJECT descriptor.cpp extract.cpp feature_set.cpp ${shared_steps} ${descriptors})
target_include_directories(svmtool_features PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(svmtool_features PRIVATE fmt::fmt hwy::hwy Eigen3::Eigen system::opencv_imgproc)
target_compile_options(svmtool_features PRIVATE -fno-math-errno $<$<CONFIG:Release>:-O3>)
svmtool_compile_by_folder(svmtool_features)
target_sources(svmtool_core PRIVATE $<TARGET_OBJECTS:svmtool_features>)
