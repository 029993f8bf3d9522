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

// A shortcut that only counts delimiters. Returns the start of the next row if the row at `at` has no
// quote and is plainly usual, and otherwise 0.
size_t skipPlainRow(std::string_view text, size_t at, const Dialect& dialect,
                    const RowShape& shape) {
  const char delimiter = dialect.delimiter[0];
  if (text[at] == delimiter || text[at] == '\xef' || isSpace(text[at])) return 0;
  if (shape.firstHeading && text.substr(at).starts_with(*shape.firstHeading)) return 0;
  for (size_t cells = 1; at + 8 <= text.size(); at += 8) {
    const auto word = load<uint64_t>(text.data() + at);
    const uint64_t stops = marksOf(word, dialect.lineEnd) | marksOf(word, '"');
    const uint64_t beforeStop = (stops - 1) & ~stops;
    cells += ((marksOf(word, delimiter) & beforeStop) >> 7) * kOnes >> 56;
    if (stops == 0) continue;
    at += static_cast<size_t>(std::countr_zero(stops)) / 8;
    return text[at] != '"' && (cells == shape.width || shape.width == 0) ? at + 1 : 0;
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
  if (shape.firstHeading && (cells[0] == *shape.firstHeading || cells[0].starts_with("\xef\xbb\xbf"))) {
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

size_t RowSplitter::split(size_t start) {
  cells.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  quoting = Quoting::Sound;
  quotedLineEnds = 0;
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
  const bool isPlain = dialect.delimiter.size() == 1 && !dialect.isAligned &&
                       dialect.restAt == SIZE_MAX && shape.unused.empty();
  for (size_t at = 0, lines = 0; at < text.size();) {
    if (const size_t next = isPlain ? skipPlainRow(text, at, dialect, shape) : 0) {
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
