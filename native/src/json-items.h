#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hemline {

struct JsonItems {
  std::vector<int32_t> spans;  // The start and end of each whole item.
  std::vector<int32_t> lines;  // The line breaks before each.
  size_t consumed = 0;         // Where to go on from.
  int32_t consumedLines = 0;
  char closer = 0;  // The bracket that ended the container, just before `consumed`.
};

// Cuts the inside of a JSON container into its items without parsing them, so that a document of
// any size can stream. `text` starts at an item. Items end at a comma or, with `bare`, at their own
// closing bracket, as concatenated documents do. An empty item has an empty span.
JsonItems splitJsonItems(std::string_view text, bool bare);

}  // namespace hemline
