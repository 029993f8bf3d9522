#include "table-rows.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "bytes.h"

namespace hemline {
namespace {

constexpr uint64_t kOnes = 0x0101010101010101;

// The top bit of each of the eight bytes that equal `wanted`. Testing eight at once spares most
// cells a branch that the processor cannot predict.
uint64_t marksOf(uint64_t word, char wanted) {
  constexpr uint64_t kLowBits = kOnes * 0x7f;
  const uint64_t differences = word ^ (kOnes * static_cast<uint8_t>(wanted));
  return ~(((differences & kLowBits) + kLowBits) | differences | kLowBits);
}

// The first place from `at` on that holds `a` or `b`, or else the end.
size_t findEither(std::string_view text, size_t at, char a, char b) {
  for (; at + 8 <= text.size(); at += 8) {
    const auto word = load<uint64_t>(text.data() + at);
    if (const uint64_t marks = marksOf(word, a) | marksOf(word, b)) {
      return at + static_cast<size_t>(std::countr_zero(marks)) / 8;
    }
  }
  while (at < text.size() && text[at] != a && text[at] != b) at++;
  return at;
}

bool isBlank(std::string_view cell) {
  return std::ranges::all_of(cell, [](char c) { return c == ' ' || c == '\t'; });
}

// A shortcut for text without quotes, which only counts delimiters. Returns the start of the next
// row if the row at `at` is plainly usual, and otherwise 0.
size_t skipPlainRow(std::string_view text, size_t at, const Dialect& dialect,
                    const RowShape& shape) {
  const char delimiter = dialect.delimiter[0], lineEnd = dialect.lineEnd, first = text[at];
  if (first == delimiter || first == '\xef' || isSpace(first)) return 0;
  const auto& heading = shape.firstHeading;
  if (heading && heading->starts_with(first) && text.substr(at).starts_with(*heading)) return 0;
  for (size_t cells = 1; at + 8 <= text.size(); at += 8) {
    const auto word = load<uint64_t>(text.data() + at);
    const uint64_t ends = marksOf(word, lineEnd);
    const uint64_t beforeEnd = (ends - 1) & ~ends;
    cells += ((marksOf(word, delimiter) & beforeEnd) >> 7) * kOnes >> 56;
    if (ends == 0) continue;
    const bool fits = cells == shape.width || shape.width == 0;
    return fits ? at + static_cast<size_t>(std::countr_zero(ends)) / 8 + 1 : 0;
  }
  return 0;
}

bool isUsual(const RowSplitter& row, const Dialect& dialect, const RowShape& shape) {
  const auto& cells = row.cells;
  if (row.quoting != Quoting::Sound || (shape.width > 0 && cells.size() != shape.width) ||
      std::ranges::all_of(cells, isBlank)) {
    return false;
  }
  // Between tabs, quotes that span lines may be mere text.
  if (row.quotedLineEnds > 0 && dialect.delimiter == "\t") return false;
  if (shape.firstHeading &&
      (cells[0] == *shape.firstHeading || cells[0].starts_with("\xef\xbb\xbf"))) {
    return false;
  }
  return std::ranges::all_of(
      shape.unused, [&](int32_t column) { return cells.at(static_cast<size_t>(column)).empty(); });
}

}  // namespace

RowSplitter::RowSplitter(std::string_view text, const Dialect& dialect)
    : text_(text), dialect_(dialect) {
  if (dialect.delimiter.empty()) throw std::invalid_argument("a table needs a delimiter");
}

bool RowSplitter::isDelimiterAt(size_t at) const {
  return text_.substr(at).starts_with(dialect_.delimiter);
}

inline size_t RowSplitter::endOfPlainCell(size_t start) const {
  for (size_t at = start;; at++) {
    at = findEither(text_, at, dialect_.delimiter[0], dialect_.lineEnd);
    if (dialect_.delimiter.size() == 1 || at == text_.size() || text_[at] == dialect_.lineEnd ||
        isDelimiterAt(at)) {
      return at;
    }
  }
}

// Returns the place of the delimiter or line end after the cell. Spaces may come before that.
size_t RowSplitter::readQuotedCell(size_t start, std::string_view& cell) {
  size_t closing = start, end = text_.size();
  for (;; closing++) {
    closing = text_.find('"', closing + 1);
    if (closing == text_.npos) {
      if (quoting == Quoting::Sound) quoting = Quoting::Open;
      closing = text_.size();
      break;
    }
    size_t next = closing + 1;
    if (next < text_.size() && text_[next] == '"') continue;
    const auto endsCell = [&] {
      return next == text_.size() || text_[next] == dialect_.lineEnd || isDelimiterAt(next);
    };
    while (!endsCell() && isSpace(text_[next])) next++;
    if (endsCell()) {
      end = next;
      break;
    }
    quoting = Quoting::Broken;
  }
  cell = text_.substr(start + 1, closing - start - 1);
  quotedLineEnds += static_cast<size_t>(std::ranges::count(cell, dialect_.lineEnd));
  if (cell.find('"') == cell.npos) return end;
  std::string& plain = unescaped_.emplace_back();
  for (size_t at = 0; at < cell.size(); at++) {
    plain += cell[at];
    if (cell.substr(at).starts_with("\"\"")) at++;
  }
  cell = plain;
  return end;
}

// A shortcut that finds all the delimiters of eight bytes at once. It gives up at a quote, and near
// the end of the text, and then returns 0.
size_t RowSplitter::splitPlain(size_t start) {
  const char delimiter = dialect_.delimiter[0], lineEnd = dialect_.lineEnd;
  const char* const text = text_.data();
  for (size_t at = start, size = text_.size(); at + 8 <= size; at += 8) {
    const auto word = load<uint64_t>(text + at);
    for (uint64_t marks = marksOf(word, delimiter) | marksOf(word, lineEnd); marks != 0;
         marks &= marks - 1) {
      if (text[start] == '"') return 0;
      const size_t end = at + static_cast<size_t>(std::countr_zero(marks)) / 8;
      const bool endsRow = text[end] == lineEnd;
      cells.emplace_back(text + start,
                         end - start - (endsRow && end > start && text[end - 1] == '\r'));
      start = end + 1;
      if (endsRow) return start;
    }
  }
  return 0;
}

size_t RowSplitter::split(size_t start) {
  cells.clear();
  quoting = Quoting::Sound;
  quotedLineEnds = 0;
  if (const size_t next = dialect_.isPlain() ? splitPlain(start) : 0) return next;
  cells.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  for (size_t at = start, end;; at = end + dialect_.delimiter.size()) {
    while (dialect_.isAligned && isDelimiterAt(at)) at += dialect_.delimiter.size();
    const bool isRest = cells.size() == dialect_.restAt;
    const bool isQuoted = dialect_.quotes && !isRest && at < text_.size() && text_[at] == '"';
    std::string_view cell;
    if (isQuoted) {
      end = readQuotedCell(at, cell);
    } else {
      end = isRest ? findEither(text_, at, dialect_.lineEnd, dialect_.lineEnd) : endOfPlainCell(at);
      cell = {text_.data() + at, end - at};
    }
    const bool endsRow = end == text_.size() || text_[end] == dialect_.lineEnd;
    if (endsRow && !isQuoted && cell.ends_with('\r')) cell.remove_suffix(1);
    if (dialect_.isSpaced && at > start && cell.starts_with(' ')) cell.remove_prefix(1);
    if (!dialect_.isAligned || !cell.empty()) cells.push_back(cell);
    if (!endsRow) continue;
    // A line may end where its rest would start.
    if (cells.size() == dialect_.restAt) cells.emplace_back();
    return std::min(end + 1, text_.size());
  }
}

TableRows findTableRows(std::string_view text, const Dialect& dialect, const RowShape& shape,
                        bool isWhole) {
  TableRows rows;
  RowSplitter row(text, dialect);
  const bool isPlain = dialect.isPlain() && shape.unused.empty();
  std::string_view beforeQuote;
  for (size_t at = 0, lines = 0; at < text.size();) {
    if (beforeQuote.size() <= at) {
      beforeQuote = dialect.quotes ? text.substr(0, text.find('"', at)) : text;
    }
    const bool maySkip = isPlain && at < beforeQuote.size();
    if (const size_t next = maySkip ? skipPlainRow(beforeQuote, at, dialect, shape) : 0) {
      at = next;
    } else {
      at = row.split(at);
      if (row.quoting == Quoting::Open && !isWhole) break;
      if (!isUsual(row, dialect, shape)) {
        rows.unusual.push_back(static_cast<int32_t>(rows.starts.size() - 1));
      }
      lines += row.quotedLineEnds;
    }
    rows.starts.push_back(static_cast<int32_t>(at));
    rows.lines.push_back(static_cast<int32_t>(++lines));
  }
  return rows;
}

}  // namespace hemline
