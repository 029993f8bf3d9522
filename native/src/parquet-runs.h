// Parquet's hybrid of run-length encoding and bit packing, for levels and dictionary indices.
#pragma once

#include <stdexcept>

#include "bytes.h"

namespace hemline {

// Packed bits are read a word at a time, so this many readable bytes must follow them.
inline constexpr size_t kPackedPaddingBytes = 8;

inline void requireOfPage(bool holds) {
  if (!holds) throw std::invalid_argument("a Parquet page is damaged, or of an unusual kind");
}

inline std::string_view takeBytes(std::string_view& bytes, size_t count) {
  requireOfPage(count <= bytes.size());
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class T>
void unpackBits(std::string_view packed, size_t bits, std::span<T> out) {
  requireOfPage(out.size() * bits <= packed.size() * 8);
  const uint64_t mask = (uint64_t{1} << bits) - 1;
  const char* bytes = packed.data();
  T* values = out.data();
  for (size_t index = 0, bit = 0, count = out.size(); index < count; index++, bit += bits) {
    values[index] = static_cast<T>(load<uint64_t>(bytes + bit / 8) >> bit % 8 & mask);
  }
}

// Fills `out` with values of `bits` bits each.
template <class T>
void decodeRuns(std::string_view runs, size_t bits, std::span<T> out) {
  requireOfPage(bits <= 8 * sizeof(T));
  while (!out.empty()) {
    size_t header = 0;
    for (size_t shift = 0, byte = 128; byte >= 128; shift += 7) {
      requireOfPage(shift < 35);
      byte = static_cast<uint8_t>(takeBytes(runs, 1)[0]);
      header |= (byte & 127) << shift;
    }
    const bool isPacked = header & 1;
    const std::span<T> run = out.first(std::min(out.size(), header / 2 * (isPacked ? 8 : 1)));
    if (isPacked) {
      // Some writers leave out the unused end of the last group of eight.
      unpackBits(takeBytes(runs, std::min(runs.size(), header / 2 * bits)), bits, run);
    } else {
      const uint32_t word = load<uint32_t>(takeBytes(runs, (bits + 7) / 8).data());
      std::ranges::fill(run, static_cast<T>(word & ((uint64_t{1} << (bits + 7) / 8 * 8) - 1)));
    }
    out = out.subspan(run.size());
  }
}

}  // namespace hemline
