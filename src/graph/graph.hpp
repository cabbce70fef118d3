#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

// A computation that is written down instead of run, in the standard operators of ONNX's operator set 17. Each part of
// a model writes its own step, beside the code that runs it, and onnx_file.hpp turns the whole into a file.
namespace svmtool {

/// The type of a tensor's values, by its number in ONNX.
enum class DataType { Float = 1, Uint8 = 2, Int8 = 3, Int32 = 6, Int64 = 7, Bool = 9, Half = 10, Double = 11 };

using Integers = std::vector<std::int64_t>;
using Attributes = std::map<std::string, std::variant<std::int64_t, float, std::string, Integers>>;

/// The most that a graph's constants may take. The format itself ends at 2 GiB.
constexpr std::size_t kMaxGraphBytes = std::size_t{1} << 30U;

struct Graph;
struct Operand;

/// A tensor that the graph will compute. Each method adds nodes, and returns their result. Shapes broadcast as in
/// NumPy.
struct Symbol {
  Graph* graph = nullptr;
  std::string name;
  DataType type = DataType::Float;

  /// The operator `op` on this tensor and then `others`. The result is taken to have this tensor's type.
  [[nodiscard]] Symbol apply(const std::string& op, const std::vector<Operand>& others,
                             Attributes attributes = {}) const;
  [[nodiscard]] Symbol apply(const std::string& op) const;
  /// `apply` for an operator whose result has the type `result`, such as Greater or ArgMax.
  [[nodiscard]] Symbol apply(DataType result, const std::string& op, const std::vector<Operand>& others,
                             Attributes attributes = {}) const;

  [[nodiscard]] Symbol as(DataType other) const;
  /// A constant of this tensor's type, with no axes.
  [[nodiscard]] Symbol scalar(double value) const;
  /// The length of an axis, as a double with no axes.
  [[nodiscard]] Symbol size(std::int64_t axis) const;
  /// Rounds down. The values must not be negative.
  [[nodiscard]] Symbol floor() const { return as(DataType::Int64).as(type); }

  /// In `shape`, a length of 0 keeps that of the same axis, and -1 takes what is left.
  [[nodiscard]] Symbol reshape(const Integers& shape) const;
  [[nodiscard]] Symbol transpose(const Integers& axes) const;
  [[nodiscard]] Symbol slice(std::int64_t axis, std::size_t first, std::size_t count) const;
  /// `op` is ReduceSum, ReduceMax or the like. The axis stays, with the length 1, if `keep`.
  [[nodiscard]] Symbol reduce(const std::string& op, std::int64_t axis, bool keep = true) const;
  /// The `count` largest values along the last axis.
  [[nodiscard]] Symbol largest(std::size_t count) const;
};

/// A tensor, or a number that takes the type of the tensor that it is combined with.
struct Operand : std::variant<Symbol, double> {
  Operand(const Symbol& symbol) : variant(symbol) {}
  Operand(double number) : variant(number) {}
};

inline Symbol operator+(const Symbol& a, const Operand& b) { return a.apply("Add", {b}); }
inline Symbol operator-(const Symbol& a, const Operand& b) { return a.apply("Sub", {b}); }
inline Symbol operator*(const Symbol& a, const Operand& b) { return a.apply("Mul", {b}); }
inline Symbol operator/(const Symbol& a, const Operand& b) { return a.apply("Div", {b}); }

/// `yes` where `a` is greater than `b`, and `no` elsewhere. All have the type of `a`.
Symbol where_greater(const Symbol& a, const Operand& b, const Operand& yes, const Operand& no);
Symbol concatenate(const std::vector<Symbol>& parts, std::int64_t axis);
/// Joins scalar lengths into the list of integers that Resize and Expand take.
Symbol shape_from(const std::vector<Symbol>& lengths);

struct Graph {
  struct Constant {
    std::string name;
    DataType type;
    Integers shape;
    std::string bytes;
  };
  struct Node {
    std::string op;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    Attributes attributes;
  };
  /// A length that is fixed, or the name of one that varies.
  using Axis = std::variant<std::int64_t, std::string>;
  struct Port {
    std::string name;
    DataType type;
    std::vector<Axis> shape;
  };

  std::vector<Constant> constants;
  std::vector<Node> nodes;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::map<std::string, std::string> metadata;

  /// The first axis of every input and output is the batch. `shape` has the others.
  Symbol input(const std::string& name, DataType type, std::vector<Axis> shape);
  /// Declares an output. Doubles are cast to floats.
  void output(const std::string& name, const Symbol& value, std::vector<Axis> shape = {});

  /// Throws an Error if the constants would then pass kMaxGraphBytes.
  Symbol constant(DataType type, Integers shape, std::string_view bytes);
  /// A constant of doubles, floats, bytes or 64-bit integers. Without a `shape`, it has one axis.
  template <class T>
  Symbol constant(const std::vector<T>& values, const std::vector<std::size_t>& shape = {}) {
    const DataType type = std::is_same_v<T, double>         ? DataType::Double
                          : std::is_same_v<T, float>        ? DataType::Float
                          : std::is_same_v<T, std::int8_t>  ? DataType::Int8
                          : std::is_same_v<T, std::uint8_t> ? DataType::Uint8
                                                            : DataType::Int64;
    return constant(type, shape.empty() ? Integers{std::ssize(values)} : Integers(shape.begin(), shape.end()),
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  }

  /// Throws an Error unless `bytes` more of constants would stay within kMaxGraphBytes.
  void require_room(double bytes) const;
};

}  // namespace svmtool
