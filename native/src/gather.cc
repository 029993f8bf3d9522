#include "gather.h"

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

}  // namespace hemline
