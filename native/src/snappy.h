#pragma once

#include <span>
#include <string_view>

namespace hemline {

// Decompresses a block of Snappy's raw format, which must fill `out` exactly. It throws
// std::invalid_argument for any other bytes.
void decompressSnappy(std::string_view block, std::span<char> out);

}  // namespace hemline
