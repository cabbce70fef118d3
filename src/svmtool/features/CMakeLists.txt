target_sources(svmtool_core PRIVATE descriptor.cpp extract.cpp feature_set.cpp rgb.cpp)
