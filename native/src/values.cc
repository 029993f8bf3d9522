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

}  // namespace

Cast castValues(const Values& values, Dtype to, char* out) {
  Cast cast;
  withType(values.dtype, [&]<class From>(From) {
    withType(to, [&]<class To>(To) {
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
    if constexpr (std::is_integral_v<T>) {
      if (valid.empty() && values.length > 0) {
        T min = values.at<T>(0);
        T max = min;
        for (size_t index = 0; index < values.length; index++) {
          min = std::min(min, values.at<T>(index));
          max = std::max(max, values.at<T>(index));
        }
        return Summary{static_cast<double>(min), static_cast<double>(max)};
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
    return any([&](size_t index) {
      if constexpr (std::is_same_v<T, Half>) {
        return values.at<T>(index).bits == wanted.bits;
      } else {
        return values.at<T>(index) == wanted;
      }
    });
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
