#include "tasks/table.hpp"

#include "data/targets.hpp"
#include "tasks/classes/task.hpp"
#include "tasks/counting/task.hpp"
#include "tasks/defects/task.hpp"
#include "tasks/multi_label/task.hpp"
#include "tasks/regression/task.hpp"
#include "tasks/segmentation/task.hpp"

namespace svmtool {

std::vector<const Task*>& task_table() {
  static std::vector<const Task*> table{
      &classes_task(), &regression_task(), &multi_label_task(), &defects_task(), &segmentation_task(), &counting_task(),
  };
  return table;
}

std::vector<const TaskInfo*> tasks() { return {task_table().begin(), task_table().end()}; }

const Task& choose_task(const std::string& name, std::span<const Sample> samples) {
  const TargetKind kind = target_kind(samples);
  for (const Task* task : task_table()) {
    if (name.empty() ? task->targets == kind : task->name == name) return *task;
  }
  throw UsageError("there is no task named " + in_quotes(name));
}

const PixelTask& pixel_task_for(bool dots) { return dots ? counting_task() : segmentation_task(); }

const Task& task_of_head(const std::string& head) {
  for (const Task* task : task_table()) {
    if (std::ranges::count(task->heads, head) > 0) return *task;
  }
  throw Error("the model is of the unknown kind " + in_quotes(head) + ": upgrade svmtool");
}

}  // namespace svmtool
