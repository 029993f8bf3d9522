#pragma once

#include <cstdint>
#include <string_view>

namespace hemline {

// What a piece of text is, read as a number.
struct Number {
  enum class Kind {
    None,
    Int,       // In `integer`.
    BigInt,    // Digits beyond int64.
    Float,     // In `real`; NaN and the infinities too.
    BigFloat,  // Too large or too small for float64.
  };
  Kind kind = Kind::None;
  bool leadingZero = false;  // As in 007, which is a code rather than a number.
  bool float32ChangesDigits = false;
  int64_t integer = 0;
  double real = 0;
};

Number parseNumber(std::string_view text);

// The same as `float32ChangesDigits`, for the shortest text that gives this value.
bool float32ChangesDigits(double value);

}  // namespace hemline
