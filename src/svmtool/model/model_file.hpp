#pragma once

#include <string>

#include "svmtool/io/container.hpp"
#include "svmtool/model/model.hpp"

// A Model in one file. docs/formats.md gives the layout.
namespace svmtool {

constexpr ContainerKind kModelFile{"SVMTOOLM", "model", 1};

void save_model(const Model& model, const std::string& path);

/// Whatever the file holds, this either throws an Error that names it, or returns a model that is safe to use.
Model load_model(const std::string& path);

}  // namespace svmtool
