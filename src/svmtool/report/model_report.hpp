#pragma once

#include <string>

#include "svmtool/model/model.hpp"
#include "svmtool/training/train.hpp"

namespace svmtool {

/// What a model is, for people and for programs.
std::string model_text(const Model& model);
std::string model_json(const Model& model);

/// What `train` did with `data`.
std::string training_text(const Trained& trained, const Dataset& data);

}  // namespace svmtool
