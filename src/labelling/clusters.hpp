#pragma once

#include <vector>

#include "base/random.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// Divides `rows` of `points` into at most `count` clusters by k-means, with the seeding of Arthur and Vassilvitskii
/// (SODA 2007). The centres are fitted on the first `fitted` of the rows. The largest cluster comes first, and in each
/// the row that is nearest to its centre.
std::vector<Indices> find_clusters(const Matrix<float>& points, const Indices& rows, std::size_t count,
                                   std::size_t fitted, Random& random);

}  // namespace svmtool
