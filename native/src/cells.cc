#include "cells.h"

#include "list-cell.h"

namespace hemline {
namespace {

enum class Reading { Empty, Number, Bool, Text, List };

std::string_view trim(std::string_view cell) {
  while (!cell.empty() && isSpace(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && isSpace(cell.back())) cell.remove_suffix(1);
  return cell;
}

bool isTrue(std::string_view cell) { return cell == "True" || cell == "true" || cell == "TRUE"; }
bool isFalse(std::string_view cell) {
  return cell == "False" || cell == "false" || cell == "FALSE";
}

Reading readingOf(std::string_view cell) {
  if (cell.empty()) return Reading::Empty;
  if (isListCell(cell)) return Reading::List;
  if (isTrue(cell) || isFalse(cell)) return Reading::Bool;
  const Number number = parseNumber(cell);
  return number.kind == Number::Kind::None || number.leadingZero ? Reading::Text : Reading::Number;
}

class Table {
 public:
  Table(std::string_view text, const std::vector<std::string>& names, const ReadOptions& options)
      : names_(names), options_(options), readings_(names.size()) {
    for (size_t end; (end = text.find('\0')) != text.npos; text.remove_prefix(end + 1)) {
      cells_.push_back(text.substr(0, end));
    }
  }

  size_t rows() const { return cells_.size() / names_.size(); }

  void chooseReadings(const std::vector<bool>& skipped) {
    for (size_t column = 0; column < names_.size(); column++) {
      const auto found = options_.hints.find(names_[column]);
      const Hint hint = found == options_.hints.end() ? Hint() : found->second;
      Reading reading = hint.plain || hint.verbatim ? Reading::Text : Reading::Empty;
      for (size_t row = 0; row < rows() && reading < Reading::Text; row++) {
        const Reading next = skipped[row] ? Reading::Empty : readingOf(trim(at(row, column)));
        if (reading == Reading::Empty) {
          reading = next;
        } else if (next != reading && next != Reading::Empty && next != Reading::List) {
          reading = Reading::Text;
        }
      }
      if (hint.dtype && reading != Reading::Empty && reading != Reading::List) {
        reading = isText(*hint.dtype) ? Reading::Text : Reading::Number;
      }
      readings_[column] = reading;
    }
  }

  void addRow(Node& root, size_t row) const {
    for (size_t column = 0; column < names_.size(); column++) {
      if (Node* node = root.field(names_[column])) add(*node, readings_[column], at(row, column));
    }
  }

 private:
  std::string_view at(size_t row, size_t column) const {
    return cells_[row * names_.size() + column];
  }

  static void add(Node& node, Reading reading, std::string_view written) {
    const std::string_view cell = trim(written);
    node.plain = reading == Reading::Text;
    node.guessed = reading < Reading::Text;
    // A scalar cell is untyped text, so it has no kind to preserve and any dtype may apply.
    if (reading != Reading::List) node.hint.keepsKind = false;
    if (reading != Reading::List && !node.hint.verbatim && isListCell(cell)) {
      throw RowFault{"stray-list", node.name, excerpt(cell)};
    }
    if (reading == Reading::Text) return node.addText(written);
    if (cell.empty()) return node.addNull();
    if (reading == Reading::List) return addListCell(node, cell);
    if (isTrue(cell) || isFalse(cell)) return node.addBool(isTrue(cell));
    // With a dtype that was asked for, addText reads the number or says why it cannot.
    node.hint.dtype ? node.addText(cell) : node.addNumber(parseNumber(cell), cell);
  }

  const std::vector<std::string>& names_;
  const ReadOptions& options_;
  std::vector<std::string_view> cells_;
  std::vector<Reading> readings_;
};

}  // namespace

Built parseCells(std::string_view text, const std::vector<std::string>& names,
                 const ReadOptions& options) {
  if (names.empty()) throw std::invalid_argument("a table needs a column");
  Table table(text, names, options);
  return buildRows(
      options, table.rows(), [&](Node& root, size_t row) { table.addRow(root, row); },
      [&](const std::vector<bool>& skipped) { table.chooseReadings(skipped); });
}

}  // namespace hemline
