// Loops over a column's flat values.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bytes.h"
#include "dtype.h"

namespace hemline {

// A view of memory that JavaScript owns. Strings have `offsets`, one more than `length`.
struct Values {
  Dtype dtype;
  size_t length;
  std::string_view data;
  std::span<const int32_t> offsets;

  template <class T>
  T at(size_t index) const {
    return load<T>(data.data() + index * sizeof(T));
  }
  std::string_view text(size_t index) const {
    return data.substr(static_cast<size_t>(offsets[index]),
                       static_cast<size_t>(offsets[index + 1] - offsets[index]));
  }
};

struct Cast {
  std::vector<int32_t> misfits;  // Indices of values that the dtype cannot hold.
  size_t rounded = 0;            // Floats that became a nearby float.
};

// Converts numbers into `out`. Only a float may be rounded, and never to zero or infinity.
Cast castValues(const Values& values, Dtype to, char* out);

struct Summary {
  double min = INFINITY;  // Of the finite values.
  double max = -INFINITY;
  size_t nans = 0;
  size_t infinities = 0;
  size_t belowFloat32 = 0;  // Values other than zero that float32 would make zero.
};

// `valid` is a byte for each value, or empty where none is null.
Summary summarizeValues(const Values& values, std::string_view valid);

bool containsValue(const Values& values, std::string_view valid, std::string_view encoded);

// Joins the strings of a DuckDB vector, which must be alive: its entries point into its memory.
void joinDuckStrings(std::string_view entries, std::string_view valid, Bytes& data,
                     std::vector<int32_t>& offsets);

}  // namespace hemline
