#pragma once

#include <span>
#include <string>
#include <vector>

#include "learning/task.hpp"

namespace svmtool {

/// Every task. Where several take one kind of target, the first is the default. Only tests add to the list.
std::vector<const Task*>& task_table();

/// The task of that `name`; if the name is empty, the default for the targets of `samples`.
const Task& choose_task(const std::string& name, std::span<const Sample> samples);

/// The task whose heads a model file stores as `head`. Throws if there is none.
const Task& task_of_head(const std::string& head);

class PixelTask;
/// The task that learns from masks, or from `dots`.
const PixelTask& pixel_task_for(bool dots);

}  // namespace svmtool
