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

VECTOR_LOOP void addLine(int32_t* __restrict sums, const uint8_t* __restrict line, size_t count,
                         int32_t weight) {
  for (size_t index = 0; index < count; index++) sums[index] += line[index] * weight;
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
  // A ring of the lines that the next new line needs.
  std::vector<uint8_t> ring(downTaps * lineBytes);
  const auto slotOf = [&](size_t line) { return ring.data() + line % downTaps * lineBytes; };
  std::vector<int32_t> sums(lineBytes);
  const auto* old = reinterpret_cast<const uint8_t*>(pixels.data());
  auto* end = reinterpret_cast<uint8_t*>(out.data());
  const int32_t* weights = down.weights.data();
  size_t filtered = 0;
  for (const int32_t start : down.firsts) {
    const auto first = static_cast<size_t>(start);
    for (; filtered < first + downTaps; filtered++) {
      (channels == 1 ? filterAcross<1> : filterAcross<3>)(old + filtered * width * channels, across,
                                                          acrossTaps, slotOf(filtered));
    }
    std::ranges::fill(sums, kHalf);
    for (size_t tap = 0; tap < downTaps; tap++)
      addLine(sums.data(), slotOf(first + tap), lineBytes, *weights++);
    end = std::ranges::transform(sums, end, rounded).out;
  }
}

}  // namespace hemline
