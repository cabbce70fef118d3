target_sources(svmtool_core PRIVATE hash.cpp memory.cpp parallel.cpp statistics.cpp text.cpp)
target_link_libraries(svmtool_core PRIVATE TBB::tbb PkgConfig::xxhash)
