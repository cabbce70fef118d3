#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/dataset.hpp"

// Every word that the readers know. A name is only a hint, which the data must confirm.
namespace svmtool {

/// "ClassId" and "class_id" are both {"class", "id"}. Digits are words of their own.
std::vector<std::string> words_of(std::string_view name);

struct PartName {
  Part part;
  std::string rest;  ///< Its other words: "seg" for "seg_train", and none for "train2017" or "training_set".
};

std::optional<PartName> part_named(std::string_view name);

/// The part that `name` names, if it has no other words: "train2017" does, and "train_station" does not.
std::optional<Part> plain_part(std::string_view name);

/// The `plain_part` of the innermost folder in a path that has one.
std::optional<Part> innermost_part(std::string_view folders);

/// The part to read, of those that the data have. Throws, listing them, if it is not there.
Part choose_part(const std::set<Part>& present, const ReadOptions& options);

/// "train", "val", "test" or "all".
const char* name_of(Part part);

/// What the name of a column suggests that it holds.
bool suggests_labels(std::string_view name);
bool suggests_no_label(std::string_view name);
bool suggests_images(std::string_view name);
bool suggests_photographs(std::string_view folder);
bool suggests_ids(std::string_view name);
bool suggests_groups(std::string_view name);
/// "patient" and "clinic_patient_id" plainly name groups. "price_per_lot" only suggests them.
bool plainly_names_groups(std::string_view name);
bool suggests_parts(std::string_view name);
bool suggests_remarks(std::string_view name);

/// The column that says who gave a label in the sheet of a whole folder, and its two words.
constexpr const char* kSourceColumn = "source";
constexpr const char* kByPerson = "person";
constexpr const char* kByModel = "model";
/// Whether a cell of that column says `kByModel`, in any letter case.
bool names_a_model(std::string_view cell);

/// Whether a class is named as good parts are.
bool suggests_good(std::string_view name);

bool is_mask_word(std::string_view word);
bool has_mask_word(std::string_view name);

}  // namespace svmtool
