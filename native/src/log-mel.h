#pragma once

#include <span>

namespace hemline {

struct LogMel {
  // A weight for each sample of a frame. Frames are then padded with zeros to a power of two.
  std::span<const float> window;
  size_t stride;
  // For each frequency of the transform, a weight for each band.
  std::span<const float> weights;
  size_t bands;
  bool isSquared;
  // It is added to each band before the logarithm is taken.
  float floor;
};

// Fills `out` with the bands of the first frames of `samples`. A frame's result depends on nothing
// but its own samples, so a clip may be divided among threads in any way.
void computeLogMel(std::span<const float> samples, const LogMel& settings, std::span<float> out);

}  // namespace hemline
