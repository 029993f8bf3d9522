#include "lines.h"

#include "bytes.h"

namespace hemline {

Lines splitLines(std::string_view text, char ending) {
  Lines found;
  for (size_t next = 0; next < text.size(); found.count++) {
    size_t start = next;
    size_t end = std::min(text.find(ending, start), text.size());
    next = end + 1;
    while (start < end && isSpace(text[start])) start++;
    while (end > start && isSpace(text[end - 1])) end--;
    if (start == end) continue;
    found.spans.insert(found.spans.end(), {static_cast<int32_t>(start), static_cast<int32_t>(end)});
    found.lines.push_back(found.count);
  }
  return found;
}

}  // namespace hemline
