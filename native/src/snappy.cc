#include "snappy.h"

#include <stdexcept>

#include "bytes.h"

namespace hemline {
namespace {

// Where there is room, a short piece is copied as this many bytes, which is far quicker.
constexpr size_t kShortBytes = 16;

void require(bool holds) {
  if (!holds) throw std::invalid_argument("a Snappy block is damaged");
}

size_t takeLittleEndian(std::string_view& bytes, size_t width) {
  require(width <= bytes.size());
  size_t value = 0;
  for (size_t at = 0; at < width; at++) value |= size_t{static_cast<uint8_t>(bytes[at])} << 8 * at;
  bytes.remove_prefix(width);
  return value;
}

}  // namespace

void decompressSnappy(std::string_view block, std::span<char> out) {
  // The block starts with its size, as a varint, which `out` states already.
  while (takeLittleEndian(block, 1) >= 128) continue;
  size_t done = 0;
  while (!block.empty()) {
    const size_t tag = takeLittleEndian(block, 1);
    const size_t kind = tag & 3;
    const size_t room = out.size() - done;
    char* to = out.data() + done;
    size_t size = (tag >> 2) + 1;
    if (kind == 0) {
      if (size > 60) size = takeLittleEndian(block, size - 60) + 1;
      const size_t most = std::min(room, block.size());
      require(size <= most);
      if (size <= kShortBytes && kShortBytes <= most) {
        std::memcpy(to, block.data(), kShortBytes);
      } else {
        std::memcpy(to, block.data(), size);
      }
      block.remove_prefix(size);
    } else {
      // A repeat of earlier output, which may reach into what it writes itself.
      if (kind == 1) size = (tag >> 2 & 7) + 4;
      const size_t back = kind == 1   ? (tag >> 5 << 8) + takeLittleEndian(block, 1)
                          : kind == 2 ? takeLittleEndian(block, 2)
                                      : takeLittleEndian(block, 4);
      require(back > 0 && back <= done && size <= room);
      const char* from = to - back;
      if (back >= kShortBytes && size + kShortBytes <= room) {
        for (size_t at = 0; at < size; at += kShortBytes) {
          std::memcpy(to + at, from + at, kShortBytes);
        }
      } else {
        for (size_t at = 0; at < size; at++) to[at] = from[at];
      }
    }
    done += size;
  }
  require(done == out.size());
}

}  // namespace hemline
