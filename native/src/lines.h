#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hemline {

struct Lines {
  std::vector<int32_t> spans;  // The start and end of each that is not blank, without its spaces.
  std::vector<int32_t> lines;  // How many come before each of those.
  int32_t count = 0;           // With the blank ones.
};

Lines splitLines(std::string_view text, char ending);

}  // namespace hemline
