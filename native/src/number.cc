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

}  // namespace

Number parseNumber(std::string_view text) {
  Number number;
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
