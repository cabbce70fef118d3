#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "svmtool/dataset.hpp"

// One name has several spellings: macOS stores "é" as "e" and an accent, and people type "BIRDS" among "birds".
namespace svmtool {

enum class Spelling {
  Composed,    ///< Unicode's NFC, which keyboards type.
  Decomposed,  ///< NFD, which macOS stores.
  Folded,      ///< NFC without letter case, for comparing.
};

/// A name that is not UTF-8 stays as it is, except that folding lowers its ASCII letters.
std::string normalised_name(std::string_view name, Spelling spelling);

/// How many samples have each class or label.
using NameCounts = std::map<std::string, std::size_t>;

NameCounts count_names(std::span<const Sample> samples);

/// Gives all spellings of one class or label the same one: that in `known`, or else the commonest. Known names never
/// change, and `known` gains the names of `samples`. Returns the new spelling of each name that has changed.
///
/// Letter case keeps names apart if `keeps_case`, and also in single letters, in pairs such as "AA" and "Aa" unless one
/// of them is rare, and in mixed names such as "AaBb".
std::map<std::string, std::string> unite_spellings(std::span<Sample> samples, NameCounts& known, bool keeps_case);

}  // namespace svmtool
