// Reads past the ways in which files spell a cell: spaces, decimal commas and marks for a gap.
#pragma once

#include <cmath>

#include "cells.h"

namespace hemline {

// The cells of a row, which last until the next call.
using Row = std::span<const std::string_view>;

inline std::string_view trim(std::string_view cell) {
  while (!cell.empty() && isSpace(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && isSpace(cell.back())) cell.remove_suffix(1);
  return cell;
}

inline bool isNumber(const Number& number) {
  return number.kind != Number::Kind::None && !number.leadingZero;
}

// How a file spells its numbers and its gaps.
class Spelling {
 public:
  explicit Spelling(const TableFormat& format) : format_(format) {
    for (const std::string& text : format.missing) {
      const Number number = parseNumber(withPoint(text));
      if (isNumber(number)) missingNumbers_.push_back(number);
    }
  }

  bool isPlain() const { return format_.missing.empty() && !format_.hasDecimalCommas; }

  // A missing number also stands for its other spellings, as -1 does for -1.0.
  bool isMissing(std::string_view cell) {
    if (std::ranges::find(format_.missing, cell) != format_.missing.end()) return true;
    if (missingNumbers_.empty()) return false;
    const Number own = parseNumber(withPoint(cell));
    return isNumber(own) && std::ranges::any_of(missingNumbers_, [&](const Number& other) {
             const auto real = [](const Number& number) {
               return number.kind == Number::Kind::Int     ? static_cast<double>(number.integer)
                      : number.kind == Number::Kind::Float ? number.real
                                                           : NAN;
             };
             const bool areInts = own.kind == Number::Kind::Int && other.kind == own.kind;
             return areInts ? own.integer == other.integer : real(own) == real(other);
           });
  }

  // The cell with a point for its decimal comma, if it has one. It lasts until the next call.
  std::string_view withPoint(std::string_view cell) {
    const size_t comma = format_.hasDecimalCommas ? cell.find(',') : cell.npos;
    if (comma == cell.npos || comma == 0 || comma + 1 == cell.size()) return cell;
    changed_ = cell;
    changed_[comma] = '.';
    return parseNumber(changed_).kind == Number::Kind::None ? cell : std::string_view(changed_);
  }

  // Beside decimal commas, a point may separate thousands.
  bool hasDoubtfulPoint(std::string_view cell) const {
    return format_.hasDecimalCommas && cell.find('.') != cell.npos &&
           parseNumber(cell).kind != Number::Kind::None;
  }

  // A line of values, written as the list cell that it stands for.
  void writeAsList(Row cells, std::string& list) {
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    list.assign(1, '[');
    for (const std::string_view& cell : cells) {
      if (&cell != cells.data()) list += ',';
      if (cell.empty() || isMissing(trim(cell))) {
        list += "None";
      } else if (const auto number = withPoint(trim(cell));
                 parseNumber(number).kind != Number::Kind::None) {
        list += number;
      } else {
        list += '"';
        for (const char c : cell) {
          if (c == '"' || c == '\\' || c == '\n' || c == '\r') list += '\\';
          list += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
        }
        list += '"';
      }
    }
    list += ']';
  }

 private:
  const TableFormat& format_;
  std::vector<Number> missingNumbers_;
  std::string changed_;
};

}  // namespace hemline
