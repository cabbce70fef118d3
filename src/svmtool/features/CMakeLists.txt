set(shared_steps colour_histogram.cpp histogram.cpp log_covariance.cpp orientation.cpp patterns.cpp picture.cpp
                 plane.cpp responses.cpp samples.cpp)
set(descriptors coherence.cpp contours.cpp covariance.cpp hsv.cpp layout.cpp lbp.cpp quantiles.cpp rgb.cpp rilbp.cpp
                structure.cpp texture.cpp)
target_sources(svmtool_core PRIVATE descriptor.cpp extract.cpp feature_set.cpp ${shared_steps} ${descriptors})
target_link_libraries(svmtool_core PRIVATE Eigen3::Eigen)

# A square root that may set errno keeps its loop from being vectorised. The results are the same either way.
set_source_files_properties(orientation.cpp samples.cpp TARGET_DIRECTORY svmtool_core
                            PROPERTIES COMPILE_OPTIONS -fno-math-errno)
