#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hemline {

struct Lines {
  std::vector<int32_t> spans;  // The start and end of each non-blank line, trimmed.
  std::vector<int32_t> lines;  // The zero-based line number of each span.
  int32_t count = 0;           // The number of lines, including blank ones.
};

Lines splitLines(std::string_view text, char ending);

}  // namespace hemline
