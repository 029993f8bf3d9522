#include "gather.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace hemline {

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
