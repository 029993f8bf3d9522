#include "values.h"

#include <limits>
#include <type_traits>
#include <utility>

namespace hemline {
namespace {

template <class Int>
bool holds(double value) {
  constexpr auto lowest = static_cast<double>(std::numeric_limits<Int>::min());
  constexpr double end = 2 * static_cast<double>(std::numeric_limits<Int>::max() / 2 + 1);
  return value >= lowest && value < end && value == std::trunc(value);
}

template <class To, class From>
bool convert(From from, To& to, size_t& rounded) {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    to = static_cast<To>(from);
    return std::in_range<To>(from);
  } else if constexpr (std::is_integral_v<To>) {
    const auto value = static_cast<double>(from);
    if (!holds<To>(value)) return false;
    to = static_cast<To>(value);
    return true;
  } else {
    const auto value = static_cast<double>(from);
    to = static_cast<To>(value);
    const auto back = static_cast<double>(to);
    if constexpr (std::is_integral_v<From>) {
      return holds<From>(back) && static_cast<From>(back) == from;
    } else {
      if (back == value || std::isnan(value)) return true;
      rounded++;
      return back != 0 && std::isfinite(back);
    }
  }
}

template <class T>
VECTOR_LOOP std::pair<T, T> rangeOf(const char* data, size_t count) {
  T min = std::numeric_limits<T>::max();
  T max = std::numeric_limits<T>::min();
  for (size_t index = 0; index < count; index++) {
    auto value = load<T>(data + index * sizeof(T));
    min = value < min ? value : min;
    max = value > max ? value : max;
  }
  return {min, max};
}

// With a negative float's other bits flipped, floats are in the order of their bits as integers,
// and NaNs lie outside the infinities. Flipping twice gives the float back.
int32_t ordered(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }

VECTOR_LOOP std::pair<float, float> rangeOfFloats(const char* data, size_t count) {
  int32_t min = INT32_MAX;
  int32_t max = INT32_MIN;
  for (size_t index = 0; index < count; index++) {
    const int32_t value = ordered(load<int32_t>(data + index * sizeof(float)));
    min = value < min ? value : min;
    max = value > max ? value : max;
  }
  return {std::bit_cast<float>(ordered(min)), std::bit_cast<float>(ordered(max))};
}

template <class T>
VECTOR_LOOP bool contains(const char* data, size_t count, T wanted) {
  unsigned found = 0;
  for (size_t index = 0; index < count; index++) {
    found |= load<T>(data + index * sizeof(T)) == wanted;
  }
  return found != 0;
}

// Returns whether every value fits.
template <class From, class To>
bool convertIntegers(const char* data, size_t count, char* out) {
  const auto [min, max] = rangeOf<From>(data, count);
  if (!std::in_range<To>(min) || !std::in_range<To>(max)) return false;
  for (size_t index = 0; index < count; index++) {
    const auto value = static_cast<To>(load<From>(data + index * sizeof(From)));
    std::memcpy(out + index * sizeof value, &value, sizeof value);
  }
  return true;
}

}  // namespace

Cast castValues(const Values& values, Dtype to, char* out) {
  Cast cast;
  withType(values.dtype, [&]<class From>(From) {
    withType(to, [&]<class To>(To) {
      if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        if (to != Dtype::Bool && convertIntegers<From, To>(values.data.data(), values.length, out))
          return;
      }
      for (size_t index = 0; index < values.length; index++) {
        To value{};
        const From from = values.at<From>(index);
        bool fits = convert(from, value, cast.rounded);
        if (to == Dtype::Bool) fits = fits && static_cast<double>(from) <= 1;
        if (!fits) cast.misfits.push_back(static_cast<int32_t>(index));
        std::memcpy(out + index * sizeof value, &value, sizeof value);
      }
    });
  });
  return cast;
}

Summary summarizeValues(const Values& values, std::string_view valid) {
  return withType(values.dtype, [&]<class T>(T) {
    Summary summary;
    if (valid.empty() && values.length > 0) {
      if constexpr (std::is_integral_v<T>) {
        const auto [min, max] = rangeOf<T>(values.data.data(), values.length);
        return Summary{static_cast<double>(min), static_cast<double>(max)};
      } else if constexpr (std::is_same_v<T, float>) {
        const auto [min, max] = rangeOfFloats(values.data.data(), values.length);
        if (std::isfinite(min) && std::isfinite(max)) return Summary{min, max};
      }
    }
    for (size_t index = 0; index < values.length; index++) {
      if (!valid.empty() && valid[index] == 0) continue;
      const auto value = static_cast<double>(values.at<T>(index));
      if (std::isfinite(value)) {
        summary.min = std::min(summary.min, value);
        summary.max = std::max(summary.max, value);
        if constexpr (std::is_same_v<T, double>) {
          summary.belowFloat32 += value != 0 && static_cast<float>(value) == 0;
        }
      } else {
        (std::isnan(value) ? summary.nans : summary.infinities)++;
      }
    }
    return summary;
  });
}

bool containsValue(const Values& values, std::string_view valid, std::string_view encoded) {
  const auto any = [&](auto equalsAt) {
    unsigned found = 0;
    if (valid.empty()) {
      for (size_t index = 0; index < values.length; index++) found |= equalsAt(index);
    } else {
      for (size_t index = 0; index < values.length; index++) {
        found |= valid[index] != 0 && equalsAt(index);
      }
    }
    return found != 0;
  };
  if (isText(values.dtype)) return any([&](size_t index) { return values.text(index) == encoded; });
  if (encoded.size() != sizeOf(values.dtype)) throw std::invalid_argument("not one value");
  return withType(values.dtype, [&]<class T>(T) {
    const T wanted = load<T>(encoded.data());
    if constexpr (std::is_same_v<T, Half>) {
      return any([&](size_t index) { return values.at<T>(index).bits == wanted.bits; });
    } else {
      if (valid.empty()) return contains(values.data.data(), values.length, wanted);
      return any([&](size_t index) { return values.at<T>(index) == wanted; });
    }
  });
}

void joinDuckStrings(std::string_view entries, std::string_view valid, Bytes& data,
                     std::vector<int32_t>& offsets) {
  // duckdb_string_t: a 4-byte length, then up to 12 bytes inline, or a prefix and a pointer.
  offsets.push_back(0);
  for (size_t index = 0; index < entries.size() / 16; index++) {
    if (valid.empty() || valid[index] != 0) {
      const char* entry = entries.data() + index * 16;
      const auto length = load<uint32_t>(entry);
      data.append({length <= 12 ? entry + 4 : load<const char*>(entry + 8), length});
    }
    if (data.size() > INT32_MAX) throw std::length_error("over 2 GiB of strings in one block");
    offsets.push_back(static_cast<int32_t>(data.size()));
  }
}

}  // namespace hemline
