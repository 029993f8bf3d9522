#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace hemline {

// clang-format off
enum class Dtype {
  Bool, Int8, Int16, Int32, Int64, Uint8, Uint16, Uint32, Uint64,
  Float16, Float32, Float64, String, Bytes,
};
inline constexpr std::array<const char*, 14> kDtypeNames = {
  "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
  "float16", "float32", "float64", "string", "bytes",
};
// clang-format on

inline const char* nameOf(Dtype dtype) { return kDtypeNames[static_cast<size_t>(dtype)]; }
inline bool isInteger(Dtype dtype) { return dtype >= Dtype::Int8 && dtype <= Dtype::Uint64; }
inline bool isFloat(Dtype dtype) { return dtype >= Dtype::Float16 && dtype <= Dtype::Float64; }
inline bool isText(Dtype dtype) { return dtype >= Dtype::String; }

// IEEE 754 binary16.
struct Half {
  uint16_t bits = 0;

  Half() = default;
  explicit Half(double value) {
    const double size = std::fabs(value);
    int magnitude = 0x7c00;
    if (std::isnan(value)) {
      magnitude = 0x7e00;
    } else if (size < 65520) {
      const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
      const double steps = std::nearbyint(std::ldexp(size, 10 - exponent));
      magnitude = ((exponent + 14) << 10) + static_cast<int>(steps);
    }
    bits = static_cast<uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0));
  }
  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(fraction, -24);
    if (exponent == 31) {
      size = fraction == 0 ? INFINITY : NAN;
    } else if (exponent > 0) {
      size = std::ldexp(fraction + 1024, exponent - 25);
    }
    return (bits & 0x8000) != 0 ? -size : size;
  }
};

// Calls `visit` with a value of the type that stores `dtype`. A bool is a byte, 0 or 1.
template <class Visit>
auto withType(Dtype dtype, Visit&& visit) {
  // clang-format off
  switch (dtype) {
    case Dtype::Bool:
    case Dtype::Uint8: return visit(uint8_t{});
    case Dtype::Int8: return visit(int8_t{});
    case Dtype::Int16: return visit(int16_t{});
    case Dtype::Int32: return visit(int32_t{});
    case Dtype::Int64: return visit(int64_t{});
    case Dtype::Uint16: return visit(uint16_t{});
    case Dtype::Uint32: return visit(uint32_t{});
    case Dtype::Uint64: return visit(uint64_t{});
    case Dtype::Float16: return visit(Half{});
    case Dtype::Float32: return visit(float{});
    case Dtype::Float64: return visit(double{});
    default: throw std::invalid_argument("strings have no fixed size");
  }
  // clang-format on
}

inline size_t sizeOf(Dtype dtype) {
  return withType(dtype, [](auto value) { return sizeof value; });
}

}  // namespace hemline
