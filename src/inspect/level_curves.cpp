#include "inspect/level_curves.hpp"

#include <array>

namespace svmtool {
namespace {

/// An edge of the lattice that leads from a node inside a region to one outside. A curve crosses each such edge once.
struct Crossing {
  std::size_t node;       ///< The inner one, numbered row by row.
  std::size_t direction;  ///< In quarter turns.
};

class CurveTracer {
 public:
  CurveTracer(const Matrix<double>& field, double level)
      : field_(field), level_(level), crossed_(field.values().size()) {}

  [[nodiscard]] bool is_new(Crossing edge) const {
    return inside(edge.node) && !inside(neighbour(edge.node, edge.direction)) && !crossed_[edge.node][edge.direction];
  }

  LevelCurve trace_from(Crossing edge) {
    LevelCurve curve;
    for (; is_new(edge); edge = next(edge)) {
      crossed_[edge.node][edge.direction] = true;
      curve.push_back(point_on(edge));
    }
    return curve;
  }

 private:
  /// The outermost nodes count as outside. That closes the curves, and gives every inner node four neighbours.
  [[nodiscard]] bool inside(std::size_t node) const {
    const std::size_t x = node % field_.cols();
    const std::size_t y = node / field_.cols();
    return x > 0 && y > 0 && x + 1 < field_.cols() && y + 1 < field_.rows() && field_.values()[node] > level_;
  }

  [[nodiscard]] std::size_t neighbour(std::size_t node, std::size_t direction) const {
    return std::array{node + 1, node + field_.cols(), node - 1, node - field_.cols()}[direction];
  }

  /// The curve enters a cell through `edge`, and leaves through the first of its other sides that leads outside.
  [[nodiscard]] Crossing next(Crossing edge) const {
    const std::size_t forward = (edge.direction + 1) % 4;
    const std::size_t ahead = neighbour(edge.node, forward);
    if (!inside(ahead)) return {edge.node, forward};
    const std::size_t opposite = neighbour(ahead, edge.direction);
    if (!inside(opposite)) return {ahead, edge.direction};
    return {opposite, (forward + 2) % 4};
  }

  /// Where the field, taken as linear along `edge`, falls to the level.
  [[nodiscard]] cv::Point2d point_on(Crossing edge) const {
    static const std::array<cv::Point2d, 4> steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    const double inner = field_.values()[edge.node];
    const double outer = field_.values()[neighbour(edge.node, edge.direction)];
    const double along = outer > level_ ? 1 : (inner - level_) / (inner - outer);
    const std::size_t x = edge.node % field_.cols();
    const std::size_t y = edge.node / field_.cols();
    return cv::Point2d(static_cast<double>(x), static_cast<double>(y)) + along * steps[edge.direction];
  }

  const Matrix<double>& field_;
  double level_;
  std::vector<std::array<bool, 4>> crossed_;
};

}  // namespace

std::vector<LevelCurve> level_curves(const Matrix<double>& field, double level) {
  CurveTracer tracer(field, level);
  std::vector<LevelCurve> curves;
  for (std::size_t node = 0; node < field.values().size(); ++node) {
    // Every closed curve crosses edges of all four directions, so it is enough to look for one.
    if (tracer.is_new({node, 0})) curves.push_back(tracer.trace_from({node, 0}));
  }
  return curves;
}

}  // namespace svmtool
