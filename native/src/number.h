#pragma once

#include <cstdint>
#include <string_view>

#include "bytes.h"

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

// The number in the last `count` of the eight bytes before `end`, or -1 unless they are all digits.
inline int64_t readEightDigits(const char* end, size_t count) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t digits = (load<uint64_t>(end - 8) ^ kOnes * '0') & ~uint64_t{0} << (64 - 8 * count);
  if (((digits + kOnes * 0x76) | digits) & kOnes * 0x80) return -1;
  // Neighbours are joined into numbers of two digits, then of four, then of eight.
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>(digits * 10000 + (digits >> 32));
}

// A shortcut for up to 16 digits without a sign or a leading zero, and -1 for any other text. It
// also looks at the bytes before `text`, of which eight must be readable.
inline int64_t readShortInteger(std::string_view text) {
  const size_t size = text.size();
  if (size == 0 || size > 16 || (text[0] == '0' && size > 1)) return -1;
  const char* end = text.data() + size;
  if (size <= 8) return readEightDigits(end, size);
  const int64_t high = readEightDigits(end - 8, size - 8), low = readEightDigits(end, 8);
  return (high | low) < 0 ? -1 : high * 100'000'000 + low;
}

// The same as `float32ChangesDigits`, for the shortest text that gives this value.
bool float32ChangesDigits(double value);

}  // namespace hemline
