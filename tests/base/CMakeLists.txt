svmtool_add_tests(base base_test.cpp)
