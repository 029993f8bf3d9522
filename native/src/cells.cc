#include "cells.h"

#include <stdexcept>

#include "cell-spelling.h"
#include "list-cell.h"

namespace hemline {
namespace {

enum class Reading { Empty, Number, Bool, Text, List };

bool isTrue(std::string_view cell) { return cell == "True" || cell == "true" || cell == "TRUE"; }
bool isFalse(std::string_view cell) {
  return cell == "False" || cell == "false" || cell == "FALSE";
}

// Thrown when a cell shows that the first cell of its column gave the wrong reading, or may have.
struct WrongGuess {};

template <class RowAt>
class Table {
 public:
  Table(std::string_view text, size_t rows, RowAt rowAt, const TableFormat& format,
        const ReadOptions& options)
      : text_(text),
        rows_(rows),
        rowAt_(rowAt),
        names_(format.names),
        options_(options),
        spelling_(format) {
    if (names_.empty()) throw std::invalid_argument("a table needs a column");
  }

  // The first cell of a column nearly always tells its reading, which saves a pass over the rows.
  Built build() {
    try {
      return buildRows(
          options_, rows_,
          [&](Node& root, size_t row) {
            try {
              addRow(root, row, true);
            } catch (const RowFault&) {
              throw WrongGuess();
            }
          },
          [&](const std::vector<bool>&) { resetColumns(); });
    } catch (const WrongGuess&) {
      return buildRows(
          options_, rows_, [&](Node& root, size_t row) { addRow(root, row, false); },
          [&](const std::vector<bool>& skipped) { chooseReadings(skipped); });
    }
  }

 private:
  struct Column {
    Hint hint;
    Reading reading;
    std::optional<Node*> node = {};  // It holds null for a column that is not wanted.
  };

  void resetColumns() {
    columns_.clear();
    for (const std::string& name : names_) {
      const auto found = options_.hints.find(name);
      const Hint hint = found == options_.hints.end() ? Hint() : found->second;
      const bool isPlain = hint.plain || hint.verbatim;
      columns_.push_back({hint, isPlain ? asAsked(hint, Reading::Text) : Reading::Empty});
    }
  }

  static Reading asAsked(const Hint& hint, Reading reading) {
    if (!hint.dtype || reading == Reading::Empty || reading == Reading::List) return reading;
    return isText(*hint.dtype) ? Reading::Text : Reading::Number;
  }

  Reading readingOf(const Column& column, std::string_view cell) {
    if (cell.empty() || spelling_.isMissing(cell)) return Reading::Empty;
    if (isListCell(cell)) return Reading::List;
    if (isTrue(cell) || isFalse(cell)) return asAsked(column.hint, Reading::Bool);
    const bool numeric = isNumber(parseNumber(spelling_.withPoint(cell)));
    return asAsked(column.hint, numeric ? Reading::Number : Reading::Text);
  }

  // The reading that fits a column's earlier cells and this one.
  Reading readingWith(const Column& column, std::string_view cell) {
    if (column.reading >= Reading::Text) return column.reading;
    const Reading next = readingOf(column, cell);
    if (column.reading == Reading::Empty) return next;
    const bool fits = next == column.reading || next == Reading::Empty || next == Reading::List;
    return fits ? column.reading : Reading::Text;
  }

  void chooseReadings(const std::vector<bool>& skipped) {
    resetColumns();
    for (size_t row = 0; row < rows_; row++) {
      if (skipped[row]) continue;
      const Row cells = rowAt_(row);
      for (size_t at = 0; at < columns_.size(); at++) {
        columns_[at].reading = readingWith(columns_[at], trim(cells[at]));
      }
    }
  }

  void addRow(Node& root, size_t row, bool isGuessing) {
    const Row cells = rowAt_(row);
    for (size_t at = 0; at < columns_.size(); at++) {
      Column& column = columns_[at];
      if (!column.node) column.node = root.field(names_[at]);
      Node* node = *column.node;
      if (node == nullptr || addPlainNumber(*node, column, cells[at])) continue;
      if (const Reading reading =
              isGuessing ? readingWith(column, trim(cells[at])) : column.reading;
          reading != column.reading) {
        // Among strings, the earlier empty cells would not have been null.
        if (node->size > 0 && (column.reading != Reading::Empty || reading >= Reading::Text)) {
          throw WrongGuess();
        }
        column.reading = reading;
      }
      add(*node, column.reading, cells[at]);
    }
  }

  // A shortcut for the commonest cell: a bare number, below another.
  bool addPlainNumber(Node& node, const Column& column, std::string_view cell) {
    if (column.reading != Reading::Number || !node.written || !spelling_.isPlain()) return false;
    // A cell that had escaped quotes lies outside the text.
    const auto place =
        reinterpret_cast<uintptr_t>(cell.data()) - reinterpret_cast<uintptr_t>(text_.data());
    if (const int64_t integer = place >= 8 && place < text_.size() ? readShortInteger(cell) : -1;
        integer >= 0) {
      node.addInt(integer);
      return true;
    }
    const Number number = parseNumber(cell);
    if (isNumber(number)) node.addNumber(number, cell);
    return isNumber(number);
  }

  void add(Node& node, Reading reading, std::string_view written) {
    std::string_view cell = trim(written);
    node.plain = reading == Reading::Text;
    node.guessed = reading < Reading::Text;
    // A scalar cell is untyped text, so it has no kind to preserve and any dtype may apply.
    if (reading != Reading::List) node.hint.keepsKind = false;
    if (spelling_.isMissing(cell)) return node.addNull();
    if (reading != Reading::List && !node.hint.verbatim && isListCell(cell)) {
      throw RowFault{"stray-list", node.name, excerpt(cell)};
    }
    if (reading == Reading::Text) return node.addText(written);
    if (cell.empty()) return node.addNull();
    if (reading == Reading::List) return addListCell(node, cell);
    if (isTrue(cell) || isFalse(cell)) return node.addBool(isTrue(cell));
    if (spelling_.hasDoubtfulPoint(cell)) throw RowFault{"point", node.name, excerpt(cell)};
    cell = spelling_.withPoint(cell);
    // With a dtype that was asked for, addText reads the number or says why it cannot.
    node.hint.dtype ? node.addText(cell) : node.addNumber(parseNumber(cell), cell);
  }

  const std::string_view text_;
  const size_t rows_;
  RowAt rowAt_;
  const std::vector<std::string>& names_;
  const ReadOptions& options_;
  Spelling spelling_;
  std::vector<Column> columns_;
};

}  // namespace

Built parseTable(std::string_view text, std::span<const int32_t> starts, const TableFormat& format,
                 const ReadOptions& options) {
  if (format.kept.size() != format.names.size()) throw std::invalid_argument("a name is missing");
  RowSplitter splitter(text, format.dialect);
  std::vector<std::string_view> kept(format.kept.size());
  Spelling spelling(format);
  std::string list;
  // The places rise, so the last one shows whether any is left out before it.
  const bool keepsAll = !format.isListALine && !kept.empty() &&
                        static_cast<size_t>(format.kept.back()) + 1 == kept.size();
  const auto rowAt = [&](size_t row) -> Row {
    splitter.split(static_cast<size_t>(starts[row]));
    const auto& cells = splitter.cells;
    if (keepsAll && cells.size() >= kept.size()) return cells;
    if (format.isListALine) spelling.writeAsList(cells, list);
    for (size_t at = 0; at < kept.size(); at++) {
      const auto place = static_cast<size_t>(format.kept[at]);
      kept[at] = format.isListALine     ? std::string_view(list)
                 : place < cells.size() ? cells[place]
                                        : "";
    }
    return kept;
  };
  return Table(text, starts.size(), rowAt, format, options).build();
}

Built parseCells(std::string_view text, const std::vector<std::string>& names,
                 const ReadOptions& options) {
  std::vector<std::string_view> cells;
  for (size_t start = 0, end; (end = text.find('\0', start)) != text.npos; start = end + 1) {
    cells.push_back(text.substr(start, end - start));
  }
  const auto rowAt = [&](size_t row) { return Row(cells).subspan(row * names.size()); };
  TableFormat format;
  format.names = names;
  return Table(text, cells.size() / std::max<size_t>(names.size(), 1), rowAt, format, options)
      .build();
}

}  // namespace hemline
