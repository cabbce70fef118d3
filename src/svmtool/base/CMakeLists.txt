target_sources(svmtool_core PRIVATE hash.cpp memory.cpp parallel.cpp statistics.cpp text.cpp version.cpp)
target_link_libraries(svmtool_core PRIVATE TBB::tbb PkgConfig::xxhash)
set_source_files_properties(version.cpp TARGET_DIRECTORY svmtool_core
                            PROPERTIES COMPILE_DEFINITIONS SVMTOOL_VERSION="${PROJECT_VERSION}")
if(SVMTOOL_SANITIZE STREQUAL "thread")
  set_source_files_properties(parallel.cpp TARGET_DIRECTORY svmtool_core
                              PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DSVMTOOL_RACE_CHECK")
endif()
