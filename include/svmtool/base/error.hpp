#pragma once

// The name under which release 1.0 installed this header.
#include "svmtool/error.hpp"
