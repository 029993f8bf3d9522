#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hemline {

// Each new place on an axis is a weighted sum of `taps` old ones, which start at its `firsts`.
// Weights have 22 bits after the point.
struct Filter {
  std::span<const int32_t> firsts;
  std::span<const int32_t> weights;
};

// Filters pixels of one or three bytes down, rounds them, and filters them across into `out`.
void resizePixels(std::string_view pixels, size_t width, size_t channels, const Filter& across,
                  const Filter& down, std::span<char> out);

}  // namespace hemline
