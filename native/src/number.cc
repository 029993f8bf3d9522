#include "number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace hemline {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

std::string_view takeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && isDigit(text[count])) count++;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

// Returns zero or infinity for what float64 cannot hold.
double toDouble(std::string_view text) {
#ifdef __cpp_lib_to_chars
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
#else
  return std::strtod(std::string(text).c_str(), nullptr);
#endif
}

// Whether float32, printed down to the digit 10^lastPlace, differs from the written value.
bool float32Changes(double value, long lastPlace) {
  constexpr long kLowest = -64;
  static const auto halfUnits = [] {
    std::array<double, 128> table{};
    for (size_t index = 0; index < table.size(); index++) {
      table[index] = 0.5000001 * std::pow(10.0, static_cast<double>(index) + kLowest);
    }
    return table;
  }();
  const auto index = static_cast<size_t>(std::clamp(lastPlace - kLowest, 0L, 127L));
  return std::fabs(static_cast<float>(value) - value) > halfUnits[index];
}

// Reads digits with at most one point among them. Up to 15 digits and their power of ten are exact
// as float64, so one division rounds correctly.
bool readShortNumber(std::string_view text, Number& number) {
  static constexpr double kPowers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = take(text, '-');
  if (text.empty() || text.size() > 15) return false;
  int64_t digits = 0;
  size_t at = 0;
  const auto readDigits = [&] {
    for (; at < text.size() && isDigit(text[at]); at++) digits = digits * 10 + (text[at] - '0');
  };
  readDigits();
  const size_t point = at;
  if (point == 0 || (point > 1 && text[0] == '0')) return false;
  if (point == text.size()) {
    number.kind = Number::Kind::Int;
    number.integer = negative ? -digits : digits;
    return true;
  }
  if (text[at++] != '.') return false;
  readDigits();
  if (at < text.size()) return false;
  size_t places = at - point - 1;
  for (; places > 0 && digits % 10 == 0; places--) digits /= 10;
  if (places == 0 && digits >= 1 << 24) return false;
  const double size = static_cast<double>(digits) / kPowers[places];
  number.kind = Number::Kind::Float;
  number.real = negative ? -size : size;
  number.float32ChangesDigits = float32Changes(size, -static_cast<long>(places));
  return true;
}

}  // namespace

Number parseNumber(std::string_view text) {
  Number number;
  if (readShortNumber(text, number)) return number;
  std::string_view rest = text;
  const bool negative = take(rest, '-');
  const std::string_view whole = takeDigits(rest);
  number.leadingZero = whole.size() > 1 && whole[0] == '0';
  if (!whole.empty() && rest.empty()) {
    const auto read = std::from_chars(text.data(), text.data() + text.size(), number.integer);
    number.kind = read.ec == std::errc() ? Number::Kind::Int : Number::Kind::BigInt;
    return number;
  }
  if (whole.empty()) {
    const bool infinite = rest == "Infinity" || rest == "inf" || rest == "Inf";
    if (infinite || rest == "NaN" || rest == "nan") {
      number.kind = Number::Kind::Float;
      number.real = infinite ? (negative ? -INFINITY : INFINITY) : NAN;
      return number;
    }
  }

  const std::string_view fraction = take(rest, '.') ? takeDigits(rest) : std::string_view();
  if (whole.empty() && fraction.empty()) return {};
  long exponent = 0;
  if (take(rest, 'e') || take(rest, 'E')) {
    const bool down = take(rest, '-');
    if (!down) take(rest, '+');
    const std::string_view digits = takeDigits(rest);
    if (digits.empty()) return {};
    for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), 1000000L);
    if (down) exponent = -exponent;
  }
  if (!rest.empty()) return {};

  number.kind = Number::Kind::Float;
  number.real = toDouble(text);
  long lastPlace = exponent;
  if (const size_t last = fraction.find_last_not_of('0'); last != fraction.npos) {
    lastPlace -= static_cast<long>(last) + 1;
  } else if (const size_t lastWhole = whole.find_last_not_of('0'); lastWhole != whole.npos) {
    lastPlace += static_cast<long>(whole.size() - lastWhole) - 1;
  } else {
    return number;
  }
  if (number.real == 0 || std::isinf(number.real)) number.kind = Number::Kind::BigFloat;
  number.float32ChangesDigits = float32Changes(number.real, lastPlace);
  return number;
}

bool float32ChangesDigits(double value) {
  if (!std::isfinite(value) || static_cast<float>(value) == value) return false;
  char text[32];
#ifdef __cpp_lib_to_chars
  const char* end = std::to_chars(text, std::end(text), value, std::chars_format::scientific).ptr;
#else
  const char* end = text + std::snprintf(text, sizeof text, "%.14e", value);
#endif
  return parseNumber({text, static_cast<size_t>(end - text)}).float32ChangesDigits;
}

}  // namespace hemline
