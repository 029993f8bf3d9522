#include "json-items.h"

#include "bytes.h"

namespace hemline {

JsonItems splitJsonItems(std::string_view text, bool bare) {
  JsonItems items;
  size_t depth = 0;
  int32_t lines = 0;
  const auto endItem = [&](size_t end, size_t next) {
    size_t start = items.consumed;
    int32_t linesBefore = items.consumedLines;
    for (; start < end && isSpace(text[start]); start++) linesBefore += text[start] == '\n';
    while (end > start && isSpace(text[end - 1])) end--;
    if (start < end || items.closer == 0) {
      items.spans.insert(items.spans.end(),
                         {static_cast<int32_t>(start), static_cast<int32_t>(end)});
      items.lines.push_back(linesBefore);
    }
    items.consumed = next;
    items.consumedLines = lines;
  };
  for (size_t at = 0; at < text.size(); at++) {
    switch (text[at]) {
      case '\n':
        lines++;
        break;
      case '"':
        // No string spans lines, so an unclosed one spoils no more than its own.
        while (++at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\';
        lines += at < text.size() && text[at] == '\n';
        break;
      case '[':
      case '{':
        depth++;
        break;
      case ']':
      case '}':
        if (depth == 0) {
          items.closer = text[at];
          endItem(at, at + 1);
          return items;
        }
        if (--depth == 0 && bare) endItem(at + 1, at + 1);
        break;
      case ',':
        if (depth == 0 && !bare) endItem(at, at + 1);
        break;
      default:
        break;
    }
  }
  return items;
}

}  // namespace hemline
