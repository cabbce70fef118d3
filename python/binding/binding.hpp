#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <string>

#include "svmtool/matrix.hpp"

// svmtool._core: the public API under its own names, for the package around it. Whatever Python can do as well, such
// as checking arguments and giving results their shape, is left to that. _core.pyi has the signatures.

/// Names of files and classes are bytes, and need not be UTF-8. Stray bytes travel as they do in `os.fsdecode`.
template <>
struct nanobind::detail::type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle text, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const auto encoded = steal<bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(encoded.c_str(), encoded.size());
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  }
};

namespace svmtool::python {

namespace nb = nanobind;

/// An argument that nanobind has checked to be one row-major block.
template <class T, std::size_t Dimensions>
using Array = nb::ndarray<const T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

/// A NumPy array with values of its own.
inline nb::object copy_of(const Matrix<float>& matrix) {
  return nb::ndarray<nb::numpy, float>(const_cast<float*>(matrix.values().data()), {matrix.rows(), matrix.cols()})
      .cast(nb::rv_policy::copy);
}

void bind_errors(nb::module_& core);
void bind_monitor(nb::module_& core);
void bind_options(nb::module_& core);
void bind_data(nb::module_& core);
void bind_models(nb::module_& core);
void bind_pixels(nb::module_& core);
void bind_assessment(nb::module_& core);

}  // namespace svmtool::python
