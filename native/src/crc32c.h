#pragma once

#include <cstdint>
#include <string_view>

namespace hemline {

// The CRC32C of `bytes`, continuing from `before`, the CRC of what precedes them.
uint32_t crc32c(std::string_view bytes, uint32_t before = 0);
uint32_t crc32cPortable(std::string_view bytes, uint32_t before = 0);

// "sse4.2", "arm" or "portable".
const char* crc32cKind();

}  // namespace hemline
