#include "gather.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace hemline {
namespace {

// With the size as a constant, each copy is one instruction.
template <size_t kItemBytes>
void gatherFixed(std::string_view bytes, std::span<const int32_t> order, char* out) {
  const size_t count = bytes.size() / kItemBytes;
  for (const int32_t index : order) {
    if (static_cast<size_t>(index) >= count) throw std::out_of_range("no such item");
    std::memcpy(out, bytes.data() + static_cast<size_t>(index) * kItemBytes, kItemBytes);
    out += kItemBytes;
  }
}

}  // namespace

void gatherItems(std::string_view bytes, size_t itemBytes, std::span<const int32_t> order,
                 std::span<char> out) {
  if (out.size() != order.size() * itemBytes) throw std::out_of_range("the items do not fit");
  if (itemBytes == 1) return gatherFixed<1>(bytes, order, out.data());
  if (itemBytes == 2) return gatherFixed<2>(bytes, order, out.data());
  if (itemBytes == 4) return gatherFixed<4>(bytes, order, out.data());
  if (itemBytes == 8) return gatherFixed<8>(bytes, order, out.data());
  throw std::invalid_argument("an item has 1, 2, 4 or 8 bytes");
}

std::vector<int32_t> orderByWords(const std::vector<std::span<const int32_t>>& words) {
  constexpr int kDigitBits = 11;
  constexpr uint32_t kMask = (1 << kDigitBits) - 1;
  std::vector<int32_t> order(words.at(0).size()), sorted;
  std::iota(order.begin(), order.end(), 0);
  for (auto own = words.rbegin(); own != words.rend() && !order.empty(); own++) {
    if (own->size() != order.size()) throw std::invalid_argument("a row lacks a word");
    const std::span<const int32_t> column = *own;
    if (std::ranges::is_sorted(order, {},
                               [&](int32_t row) { return column[static_cast<size_t>(row)]; })) {
      continue;
    }
    sorted.resize(order.size());
    const auto [least, most] = std::ranges::minmax(column);
    const auto above = [base = static_cast<uint32_t>(least)](int32_t word) {
      return static_cast<uint32_t>(word) - base;
    };
    // A radix sort, from the least significant digit on, of only the digits that differ.
    for (int shift = 0; shift < 32 && above(most) >> shift != 0; shift += kDigitBits) {
      std::vector<uint32_t> next(kMask + 2);
      for (const int32_t word : column) next[(above(word) >> shift & kMask) + 1]++;
      std::partial_sum(next.begin(), next.end(), next.begin());
      for (const int32_t row : order) {
        sorted[next[above(column[static_cast<size_t>(row)]) >> shift & kMask]++] = row;
      }
      order.swap(sorted);
    }
  }
  return order;
}

std::vector<int32_t> gatherPieces(std::string_view bytes, std::span<const int32_t> offsets,
                                  std::span<const int32_t> order, std::span<char> out) {
  std::vector<int32_t> ends = {0};
  ends.reserve(order.size() + 1);
  size_t end = 0;
  for (const int32_t index : order) {
    const auto piece = static_cast<size_t>(index);
    if (index < 0 || piece + 1 >= offsets.size()) throw std::out_of_range("no such piece");
    const auto size = static_cast<size_t>(offsets[piece + 1] - offsets[piece]);
    if (size > out.size() - end) throw std::out_of_range("the pieces do not fit");
    if (size > 0) std::memcpy(out.data() + end, bytes.data() + offsets[piece], size);
    ends.push_back(static_cast<int32_t>(end += size));
  }
  return ends;
}

void gatherRanges(std::string_view bytes, size_t itemBytes, std::span<const int32_t> starts,
                  std::span<const int32_t> ends, std::span<char> out) {
  if (starts.size() != ends.size()) throw std::invalid_argument("a range has no end");
  for (size_t range = 0, done = 0; range < starts.size(); range++) {
    const size_t start = static_cast<uint32_t>(starts[range]) * itemBytes;
    const size_t end = static_cast<uint32_t>(ends[range]) * itemBytes;
    if (start > end || end > bytes.size() || end - start > out.size() - done) {
      throw std::out_of_range("the ranges do not fit");
    }
    if (end > start) std::memcpy(out.data() + done, bytes.data() + start, end - start);
    done += end - start;
  }
}

std::vector<int32_t> orderPieces(std::string_view bytes, std::span<const int32_t> offsets) {
  // Most comparisons are settled by the first bytes, which are kept beside the piece's number.
  struct Piece {
    uint64_t start;
    size_t number;
  };
  const auto bytesOf = [&](size_t number) {
    return bytes.substr(static_cast<size_t>(offsets[number]),
                        static_cast<size_t>(offsets[number + 1] - offsets[number]));
  };
  std::vector<Piece> pieces;
  for (size_t number = 0; number + 1 < offsets.size(); number++) {
    const std::string_view own = bytesOf(number);
    uint64_t start = 0;
    for (size_t at = 0; at < sizeof start; at++)
      start = start << 8 | (at < own.size() ? static_cast<uint8_t>(own[at]) : 0U);
    pieces.push_back({start, number});
  }
  std::stable_sort(pieces.begin(), pieces.end(), [&](const Piece& a, const Piece& b) {
    return a.start != b.start ? a.start < b.start : bytesOf(a.number) < bytesOf(b.number);
  });
  std::vector<int32_t> order;
  order.reserve(pieces.size());
  for (const Piece& piece : pieces) order.push_back(static_cast<int32_t>(piece.number));
  return order;
}

}  // namespace hemline
