#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hemline {

// Copies the pieces of `bytes` that `order` names into `out`, end to end. Piece p lies from
// offsets[p] to offsets[p + 1], and the result gives the same for the copies.
std::vector<int32_t> gatherPieces(std::string_view bytes, std::span<const int32_t> offsets,
                                  std::span<const int32_t> order, std::span<char> out);

// The indices of the pieces in lexicographic byte order. A prefix sorts before a longer piece.
std::vector<int32_t> orderPieces(std::string_view bytes, std::span<const int32_t> offsets);

// Copies the items from each of `starts` to before its end into `out`, end to end.
void gatherRanges(std::string_view bytes, size_t itemBytes, std::span<const int32_t> starts,
                  std::span<const int32_t> ends, std::span<char> out);

// Copies the items that `order` names into `out`.
void gatherItems(std::string_view bytes, size_t itemBytes, std::span<const int32_t> order,
                 std::span<char> out);

// The rows' indices, sorted by their first word, then by their second and so on. Equal rows keep
// their order.
std::vector<int32_t> orderByWords(const std::vector<std::span<const int32_t>>& words);

}  // namespace hemline
