// Splits delimited text into rows and cells. Delimiters are ASCII, so UTF-8 passes through whole.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hemline {

// app/system/native.ts explains each field.
struct Dialect {
  std::string delimiter = ",";
  char lineEnd = '\n';
  bool quotes = true;
  bool isSpaced = false;
  bool isAligned = false;
  size_t restAt = SIZE_MAX;

  bool isPlain() const {
    return delimiter.size() == 1 && !isSpaced && !isAligned && restAt == SIZE_MAX;
  }
};

enum class Quoting {
  Sound,
  Open,    // A quote is never closed.
  Broken,  // Text follows a closing quote in the same cell.
};

class RowSplitter {
 public:
  RowSplitter(std::string_view text, const Dialect& dialect);

  // Splits the row at `start`, and returns where the next one starts.
  size_t split(size_t start);

  // These describe the row that was split last, and last until the next call.
  std::vector<std::string_view> cells;
  Quoting quoting = Quoting::Sound;
  size_t quotedLineEnds = 0;

 private:
  size_t splitPlain(size_t start);
  bool isDelimiterAt(size_t at) const;
  size_t endOfPlainCell(size_t start) const;
  size_t readQuotedCell(size_t start, std::string_view& cell);

  const std::string_view text_;
  const Dialect& dialect_;
  std::deque<std::string> unescaped_;
};

// What an ordinary row of a table looks like.
struct RowShape {
  size_t width = 0;                         // 0 stands for any number of cells.
  std::vector<int32_t> unused;              // The cells that must be empty.
  std::optional<std::string> firstHeading;  // A row that starts with it may be the header again.
};

struct TableRows {
  std::vector<int32_t> starts = {0};  // Of each row, and the end of the last.
  std::vector<int32_t> lines = {0};   // The line ends before each of those places.
  std::vector<int32_t> unusual;       // The rows that are blank, or that the shape does not fit.
};

// Unless the text `isWhole`, a last row whose quote is still open is left out.
TableRows findTableRows(std::string_view text, const Dialect& dialect, const RowShape& shape,
                        bool isWhole);

}  // namespace hemline
