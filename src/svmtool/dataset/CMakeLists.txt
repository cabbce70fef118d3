target_sources(svmtool_core PRIVATE conform.cpp dataset.cpp export.cpp extraction.cpp feature_file.cpp feature_space.cpp
                                    feature_space_json.cpp feature_table.cpp folder.cpp form.cpp labels.cpp
                                    libsvm_text.cpp load.cpp manifest.cpp npy_table.cpp sample_table.cpp shards.cpp)
