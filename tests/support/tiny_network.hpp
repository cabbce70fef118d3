#pragma once

#include <string>
#include <vector>

#include "nn/settings.hpp"

// A DINOv2 whose weights follow a formula, so that other programs can build the same one.
namespace svmtool::test {

constexpr NetworkShape kTinyShape{
    .width = 24, .layers = 4, .heads = 2, .hidden = 48, .patch = 2, .positions = 5, .epsilon = 1e-6};
constexpr int kTinySide = 10;

/// `count` values that look random, within `size` of `offset`.
std::vector<float> pattern(std::size_t salt, std::size_t count, double size, double offset = 0);

/// The content of its model.safetensors.
std::string tiny_weights();

}  // namespace svmtool::test
