target_sources(svmtool_core PRIVATE advice.cpp calibrate.cpp fit.cpp folds.cpp inner_fold.cpp labelled_data.cpp
                                    memory_plan.cpp references.cpp search.cpp table_advice.cpp train.cpp training_set.cpp)
