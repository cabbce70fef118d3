#include "features/plain.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "features/grid.hpp"

namespace svmtool::test {
namespace {

using Values = std::vector<double>;

/// The channels, in levels.
struct Input {
  cv::Mat bgr;
  bool grey = false;
  std::array<Grid, 3> channels;
};

Grid spots(const Grid& g, int scale) { return smooth(g, scale - 1) - smooth(g, scale); }
Grid slope(const Grid& g, int scale, int dx, int dy) {
  const int d = 1 << (scale - 1);
  return moved(smooth(g, scale), d * dx, d * dy) - moved(smooth(g, scale), -d * dx, -d * dy);
}
Grid edges(const Grid& g, int scale) { return length(slope(g, scale, 1, 0), slope(g, scale, 0, 1)); }
Grid lines(const Grid& g, int scale) {
  const int d = 1 << (scale - 1);
  const Grid s = smooth(g, scale);
  const auto pair = [&](int dx, int dy) -> Grid { return moved(s, dx, dy) + moved(s, -dx, -dy); };
  return length(pair(d, 0) - pair(0, d), (pair(d, d) - pair(d, -d)) / 2);
}

/// The pooled m cos(k theta - phase) of the gradient m e^(i theta).
Grid harmonic(const Grid& g, int k, double phase = 0) {
  Grid across;
  Grid down;
  cv::Sobel(g, across, CV_64F, 1, 0, 3, 0.125, 0, cv::BORDER_REPLICATE);
  cv::Sobel(g, down, CV_64F, 0, 1, 3, 0.125, 0, cv::BORDER_REPLICATE);
  const Grid field = tabulate(g.size(), [&](int x, int y) {
    return std::hypot(across.at<double>(y, x), down.at<double>(y, x)) *
           std::cos(k * std::atan2(down.at<double>(y, x), across.at<double>(y, x)) - phase);
  });
  return blur(pyramid(field, 1), 1);
}

template <class Pool>
Grid agreement(const Grid& g, int k, Pool pool) {
  return length(pool(harmonic(g, k)), pool(harmonic(g, k, CV_PI / 2))) / (pool(harmonic(g, 0)) + 0.5);
}

void append_histogram(const Grid& bins, int size, Values& values) {
  for (int bin = 0; bin < size; ++bin) {
    values.push_back(std::sqrt(cv::countNonZero(bins == bin) / static_cast<double>(bins.total())));
  }
}

/// The values of every few rows, in one row.
Grid sampled(const Grid& g) {
  const int step = (g.rows * g.cols - 1) / 4096 + 1;
  Grid rows;
  for (int y = (g.rows - 1) % step / 2; y < g.rows; y += step) rows.push_back(g.row(y));
  return rows.reshape(1, 1);
}

/// The real variables are 32 times these.
Values log_covariance(const std::vector<Grid>& variables) {
  Grid data;
  for (const Grid& variable : variables) data.push_back(sampled(variable));
  Grid covariance;
  Grid mean;
  cv::calcCovarMatrix(data, covariance, mean, cv::COVAR_NORMAL | cv::COVAR_COLS | cv::COVAR_SCALE);
  cv::Mat_<double> eigenvalues;
  Grid vectors;
  cv::eigen(covariance, eigenvalues, vectors);
  for (double& value : eigenvalues) value = std::log1p(value * 32 * 32 / 40);
  const Grid logarithm = vectors.t() * cv::Mat::diag(eigenvalues) * vectors;
  Values values;
  for (int i = 0; i < logarithm.rows; ++i) {
    for (int j = i; j < logarithm.cols; ++j) values.push_back(logarithm.at<double>(i, j) * std::sqrt(i == j ? 1 : 2));
  }
  return values;
}

std::vector<Grid> colours(const Input& in, int scale) {
  return {smooth(in.channels[0], scale) / 16, smooth(in.channels[1], scale) / 4, smooth(in.channels[2], scale) / 4};
}

Grid patterns(const Grid& g, int threshold) {
  const std::array<cv::Point, 8> ring{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  Grid codes = Grid::zeros(g.size(), CV_64F);
  for (int bit = 0; bit < 8; ++bit) cv::add(codes, 1 << bit, codes, moved(g, ring[bit].x, ring[bit].y) - g > threshold);
  return codes;
}

/// Each uniform pattern, and the length of its arc.
std::map<int, int> arcs() {
  std::map<int, int> lengths;
  for (int size = 0; size <= 8; ++size) {
    for (int start = 0; start < 8; ++start) lengths[(((1 << size) - 1) << start) * 257 / 256 % 256] = size;
  }
  return lengths;
}

Values hsv(const Input& in) {
  cv::Mat_<cv::Vec3b> pixels;
  cv::cvtColor(in.bgr, pixels, cv::COLOR_BGR2HSV_FULL);
  const Grid bins = tabulate(pixels.size(), [&](int x, int y) {
    const cv::Vec3i p =
        in.grey ? cv::Vec3i(0, 0, static_cast<int>(in.channels[0].at<double>(y, x))) : cv::Vec3i(pixels(y, x));
    return p[2] * 3 / 256 * 36 + p[1] * 3 / 256 * 12 + p[0] * 12 / 256;
  });
  Values values;
  append_histogram(bins, 108, values);
  return values;
}

Values quantiles(const Input& in) {
  Values values;
  for (const Grid& channel : in.channels) {
    const cv::Mat_<double> roots = root(sampled(smooth(channel, 1)));
    Values sorted(roots.begin(), roots.end());
    std::ranges::sort(sorted);
    for (const int percent : {2, 10, 30, 50, 70, 90, 98}) values.push_back(sorted[percent * sorted.size() / 100]);
  }
  return values;
}

Values lbp(const Input& in) {
  const std::map<int, int> uniform = arcs();
  cv::Mat_<double> bins = patterns(in.channels[0], 9);
  for (double& bin : bins)
    bin = static_cast<double>(std::distance(uniform.begin(), uniform.find(static_cast<int>(bin))));
  Values values;
  append_histogram(bins, 59, values);
  return values;
}

Values rilbp(const Input& in) {
  const std::map<int, int> uniform = arcs();
  const std::vector<cv::Vec3i> probes{{0, 0, 12}, {0, 1, 2}, {0, 1, 5}, {0, 1, 16}, {0, 2, 2}, {0, 2, 5},
                                      {0, 2, 16}, {1, 0, 0}, {1, 1, 1}, {2, 0, 0},  {2, 1, 1}};
  Values values;
  for (const cv::Vec3i& probe : probes) {
    cv::Mat_<double> bins = patterns(pyramid(in.channels[probe[0]], probe[1]), probe[2]);
    for (double& bin : bins) bin = uniform.contains(static_cast<int>(bin)) ? uniform.at(static_cast<int>(bin)) : 9;
    append_histogram(bins, 10, values);
  }
  return values;
}

Values structure(const Input& in) {
  const Grid strength = harmonic(in.channels[0], 0);
  const Grid parallel = agreement(in.channels[0], 2, [](const Grid& g) { return g; });
  const Grid bins = tabulate(strength.size(), [&](int x, int y) {
    return 5 * std::clamp(std::floor(std::log2(strength.at<double>(y, x))) + 1, 0.0, 5.0) +
           std::floor(5 * parallel.at<double>(y, x));
  });
  Values values;
  append_histogram(bins, 30, values);
  return values;
}

Values coherence(const Input& in) {
  Values values;
  const auto whole = [](const Grid& g) { return Grid(1, 1, CV_64F, cv::mean(g)); };
  for (const int level : {0, 1, 2}) {
    for (const int k : {2, 4})
      values.push_back(2 * agreement(pyramid(in.channels[0], level), k, whole).at<double>(0, 0));
  }
  for (const int rounds : {1, 2, 3}) {
    for (const int k : {2, 4}) {
      const Grid local = agreement(in.channels[0], k, [&](Grid g) {
        for (int i = 0; i < rounds; ++i) g = blur(thin(g, 2), 1);
        return g;
      });
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(local, mean, deviation);
      values.insert(values.end(), {mean[0], 2 * deviation[0], cv::norm(local, cv::NORM_INF) / 2});
    }
  }
  return values;
}

Values covariance(const Input& in) {
  std::vector<Grid> all = colours(in, 1);
  for (const Grid& c : in.channels) all.insert(all.end(), {root(spots(c, 2)), root(spots(c, 3)), root(edges(c, 2))});
  all.insert(all.end(), {root(edges(in.channels[1], 3)), root(edges(in.channels[2], 3))});
  return log_covariance(all);
}

Values texture(const Input& in) {
  const Grid& luma = in.channels[0];
  std::vector<Grid> all = colours(in, 1);
  for (const int s : {1, 2, 3}) {
    all.insert(all.end(),
               {root(spots(luma, s)), root(cv::abs(spots(luma, s))), root(edges(luma, s)), root(lines(luma, s))});
  }
  return log_covariance(all);
}

Values contours(const Input& in) {
  const Grid strength = harmonic(in.channels[0], 0) / 2;
  const Grid straight = agreement(in.channels[0], 2, [](const Grid& g) { return blur(g, 2); });
  std::vector<Grid> all{8 * straight, root(strength), root(blur(strength, 2)).mul(straight, 2)};
  for (int c = 0; c < 3; ++c) {
    const Grid detail = root(thin(spots(in.channels[c], 3), 2));
    all.insert(all.end(), {thin(colours(in, 2)[c], 2), detail, detail.mul(straight.mul(straight), 4)});
  }
  return log_covariance(all);
}

Values layout(const Input& in) {
  const Grid& luma = in.channels[0];
  const Grid down = tabulate(luma.size(), [&](int /*x*/, int y) { return (2 * y + 1.0) / luma.rows - 1; });
  const Grid across = tabulate(luma.size(), [&](int x, int /*y*/) { return (2 * x + 1.0) / luma.cols - 1; });
  std::vector<Grid> all = colours(in, 1);
  all.insert(all.end(), {2 * down, 3 * cv::abs(down), 3 * cv::abs(across)});
  for (const int s : {1, 2, 3}) {
    all.insert(all.end(), {root(cv::abs(slope(luma, s, 1, 0))), root(cv::abs(slope(luma, s, 0, 1)))});
  }
  return log_covariance(all);
}

}  // namespace

std::vector<double> plain_descriptor(const std::string& name, const cv::Mat& image, bool grey) {
  const auto mix = [&](const cv::Vec3d& weights) {
    return tabulate(image.size(), [&](int x, int y) { return weights.dot(image.at<cv::Vec3b>(y, x)) / 4; });
  };
  Input in{image, grey, {mix({1, 2, 1}), mix({-2, 0, 2}), mix({-1, 2, -1})}};
  if (grey) {
    const Grid detail = spots(in.channels[0], 1);
    const Grid variance = smooth(cv::min(Grid(detail.mul(detail)), 128), 2);
    in.channels = {in.channels[0] - 2.5 * detail / cv::max(variance, 2.5), mix({}), mix({})};
  }
  const std::map<std::string, Values (*)(const Input&)> versions{{"hsv", hsv},
                                                                 {"quantiles", quantiles},
                                                                 {"lbp", lbp},
                                                                 {"rilbp", rilbp},
                                                                 {"structure", structure},
                                                                 {"coherence", coherence},
                                                                 {"covariance", covariance},
                                                                 {"texture", texture},
                                                                 {"contours", contours},
                                                                 {"layout", layout}};
  return versions.at(name)(in);
}

}  // namespace svmtool::test
