#include "log-mel.h"

#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "bytes.h"

// GCC would unroll a short loop first, and then fail to vectorize it.
#if defined(__GNUC__) && !defined(__clang__)
#define KEEP_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 2")
#else
#define KEEP_LOOP
#endif

namespace hemline {
namespace {

// Several frames are transformed at once, each in one lane of the processor's vectors.
constexpr size_t kLanes = 16;
using Lanes = std::array<float, kLanes>;

struct Complex {
  Lanes real, imaginary;
};

struct Rotation {
  float cosine, sine;
};

// The frequencies that have a weight in a band.
struct Band {
  size_t start = 0, end = 0;
};

// The Fourier transform, in place, of points that are in bit-reversed order. `rotations` divide
// half a turn into as many steps as there are points.
VECTOR_LOOP void transform(std::span<Complex> points, const Rotation* rotations) {
  for (size_t half = 1; half < points.size(); half *= 2) {
    const size_t step = points.size() / half;
    for (size_t first = 0; first < points.size(); first += 2 * half) {
      for (size_t at = 0; at < half; at++) {
        const auto [cosine, sine] = rotations[at * step];
        Complex* __restrict even = &points[first + at];
        Complex* __restrict odd = even + half;
        KEEP_LOOP
        for (size_t lane = 0; lane < kLanes; lane++) {
          const float real = odd->real[lane] * cosine + odd->imaginary[lane] * sine;
          const float imaginary = odd->imaginary[lane] * cosine - odd->real[lane] * sine;
          odd->real[lane] = even->real[lane] - real;
          odd->imaginary[lane] = even->imaginary[lane] - imaginary;
          even->real[lane] += real;
          even->imaginary[lane] += imaginary;
        }
      }
    }
  }
}

// The even samples were the points' real parts and the odd ones their imaginary parts. This parts
// the two transforms again, and joins them into that of the whole frame.
VECTOR_LOOP void measure(std::span<const Complex> points, const Rotation* rotations, bool isSquared,
                         Lanes* __restrict spectrum) {
  const size_t last = points.size() - 1;
  for (size_t bin = 0; bin <= points.size(); bin++) {
    const Complex& own = points[bin & last];
    const Complex& mirror = points[(points.size() - bin) & last];
    const auto [cosine, sine] = rotations[bin];
    KEEP_LOOP
    for (size_t lane = 0; lane < kLanes; lane++) {
      const float oddReal = own.imaginary[lane] + mirror.imaginary[lane];
      const float oddImaginary = mirror.real[lane] - own.real[lane];
      const float real =
          own.real[lane] + mirror.real[lane] + (oddReal * cosine + oddImaginary * sine);
      const float imaginary =
          own.imaginary[lane] - mirror.imaginary[lane] + (oddImaginary * cosine - oddReal * sine);
      spectrum[bin][lane] = (real * real + imaginary * imaginary) / 4;
    }
    if (isSquared) continue;
    KEEP_LOOP
    for (float& value : spectrum[bin]) value = std::sqrt(value);
  }
}

VECTOR_LOOP void sumBands(const Lanes* spectrum, const LogMel& settings, const Band* bands,
                          Lanes* __restrict sums) {
  for (size_t band = 0; band < settings.bands; band++) {
    sums[band] = {};
    for (size_t bin = bands[band].start; bin < bands[band].end; bin++) {
      const float weight = settings.weights[bin * settings.bands + band];
      KEEP_LOOP
      for (size_t lane = 0; lane < kLanes; lane++) sums[band][lane] += spectrum[bin][lane] * weight;
    }
  }
}

std::vector<Band> findBands(const LogMel& settings, size_t bins) {
  std::vector<Band> bands(settings.bands);
  for (size_t bin = 0; bin < bins; bin++) {
    for (size_t band = 0; band < bands.size(); band++) {
      if (settings.weights[bin * bands.size() + band] == 0) continue;
      if (bands[band].end == 0) bands[band].start = bin;
      bands[band].end = bin + 1;
    }
  }
  return bands;
}

}  // namespace

void computeLogMel(std::span<const float> samples, const LogMel& settings, std::span<float> out) {
  if (out.empty()) return;
  const std::span<const float> window = settings.window;
  const size_t count = std::bit_ceil(window.size()) / 2;
  const size_t frames = out.size() / std::max<size_t>(settings.bands, 1);
  if (count == 0 || frames == 0 || settings.weights.size() != (count + 1) * settings.bands ||
      (frames - 1) * settings.stride + window.size() > samples.size()) {
    throw std::invalid_argument("the frames do not fit the samples or the weights");
  }
  std::vector<Rotation> rotations(count + 1);
  for (size_t at = 0; at <= count; at++) {
    const double angle = std::numbers::pi * static_cast<double>(at) / static_cast<double>(count);
    rotations[at] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  }
  std::vector<size_t> reversed(count);
  for (size_t at = 1; at < count; at++) reversed[at] = reversed[at / 2] / 2 + at % 2 * (count / 2);
  const std::vector<Band> bands = findBands(settings, count + 1);

  std::vector<Complex> points(count);
  std::vector<Lanes> spectrum(count + 1), sums(settings.bands);
  for (size_t first = 0; first < frames; first += kLanes) {
    const size_t lanes = std::min(kLanes, frames - first);
    std::ranges::fill(points, Complex{});
    for (size_t at = 0; at < window.size(); at++) {
      Complex& point = points[reversed[at / 2]];
      Lanes& part = at % 2 == 0 ? point.real : point.imaginary;
      const float* sample = &samples[first * settings.stride + at];
      const float weight = window[at];
      for (size_t lane = 0; lane < lanes; lane++) {
        part[lane] = sample[lane * settings.stride] * weight;
      }
    }
    transform(points, rotations.data());
    measure(points, rotations.data(), settings.isSquared, spectrum.data());
    sumBands(spectrum.data(), settings, bands.data(), sums.data());
    for (size_t lane = 0; lane < lanes; lane++) {
      float* frame = &out[(first + lane) * settings.bands];
      for (const Lanes& sum : sums) *frame++ = std::log(sum[lane] + settings.floor);
    }
  }
}

}  // namespace hemline
