target_sources(svmtool_core PRIVATE audit.cpp decision_map.cpp duplicates.cpp fixed_kernel.cpp sketch.cpp
                                    suspect_labels.cpp)
