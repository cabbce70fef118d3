#include "svmtool/audit/audit.hpp"

#include "svmtool/audit/duplicates.hpp"
#include "svmtool/audit/suspect_labels.hpp"
#include "svmtool/base/error.hpp"

namespace svmtool {

Audit audit_dataset(const Dataset& data, std::span<const FeatureSet> sets, const CvOptions& options,
                    Observer& observer) {
  Audit audit{.duplicates = find_duplicates(data, observer)};
  try {
    audit.suspects = find_suspect_labels(data, sets, audit.duplicates, options, observer);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // A set that is too small or too odd to learn from is just the kind whose duplicates people want to see.
    audit.why_unjudged = error.what();
    observer.warning("the labels were not judged: " + audit.why_unjudged);
  }
  return audit;
}

}  // namespace svmtool
