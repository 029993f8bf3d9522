#include "resize.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "bytes.h"

namespace hemline {
namespace {

constexpr int kBits = 22;
constexpr int32_t kHalf = 1 << (kBits - 1);

uint8_t rounded(int32_t sum) { return static_cast<uint8_t>(std::min(sum >> kBits, 255)); }

size_t tapsOf(const Filter& filter, size_t length) {
  const size_t taps = filter.firsts.empty() ? 0 : filter.weights.size() / filter.firsts.size();
  for (const int32_t first : filter.firsts) {
    if (first < 0 || static_cast<size_t>(first) + taps > length) {
      throw std::out_of_range("a filter reaches outside its pixels");
    }
  }
  return taps;
}

template <size_t kChannels>
void filterAcross(const uint8_t* line, const Filter& filter, size_t taps, uint8_t* out) {
  const int32_t* weights = filter.weights.data();
  for (const int32_t first : filter.firsts) {
    const uint8_t* pixel = line + static_cast<size_t>(first) * kChannels;
    int32_t sums[kChannels] = {};
    for (size_t tap = 0; tap < taps; tap++, weights++, pixel += kChannels) {
      for (size_t channel = 0; channel < kChannels; channel++)
        sums[channel] += pixel[channel] * *weights;
    }
    for (const int32_t sum : sums) *out++ = rounded(sum + kHalf);
  }
}

// Two lines are added in each pass, which halves the loads and stores of the sums.
VECTOR_LOOP void filterDown(const uint8_t* __restrict lines, size_t lineBytes,
                            const int32_t* weights, size_t taps, int32_t* __restrict sums,
                            uint8_t* __restrict out) {
  std::fill_n(sums, lineBytes, kHalf);
  for (size_t tap = 0; tap < taps; tap += 2, lines += 2 * lineBytes) {
    const bool hasNext = tap + 1 < taps;
    const int32_t weight = weights[tap];
    const int32_t nextWeight = hasNext ? weights[tap + 1] : 0;
    const uint8_t* next = hasNext ? lines + lineBytes : lines;
    for (size_t index = 0; index < lineBytes; index++)
      sums[index] += lines[index] * weight + next[index] * nextWeight;
  }
  for (size_t index = 0; index < lineBytes; index++) out[index] = rounded(sums[index]);
}

}  // namespace

void resizePixels(std::string_view pixels, size_t width, size_t channels, const Filter& across,
                  const Filter& down, std::span<char> out) {
  const size_t lineBytes = across.firsts.size() * channels;
  if ((channels != 1 && channels != 3) || width == 0 ||
      out.size() != lineBytes * down.firsts.size()) {
    throw std::invalid_argument("the pixels do not fit their shape");
  }
  const size_t height = pixels.size() / width / channels;
  const size_t acrossTaps = tapsOf(across, width);
  const size_t downTaps = tapsOf(down, height);
  const size_t oldBytes = width * channels;
  std::vector<int32_t> sums(oldBytes);
  std::vector<uint8_t> line(oldBytes);
  auto* end = reinterpret_cast<uint8_t*>(out.data());
  const int32_t* weights = down.weights.data();
  for (const int32_t first : down.firsts) {
    const auto* old =
        reinterpret_cast<const uint8_t*>(pixels.data()) + static_cast<size_t>(first) * oldBytes;
    filterDown(old, oldBytes, weights, downTaps, sums.data(), line.data());
    (channels == 1 ? filterAcross<1> : filterAcross<3>)(line.data(), across, acrossTaps, end);
    weights += downTaps;
    end += lineBytes;
  }
}

}  // namespace hemline
