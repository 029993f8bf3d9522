#include "crc32c.h"

#include <array>

#include "bytes.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <nmmintrin.h>
#define CRC_KIND "sse4.2"
#define CRC_WORD(crc, word) static_cast<uint32_t>(_mm_crc32_u64(crc, word))
#define CRC_BYTE _mm_crc32_u8
#ifdef _MSC_VER
#include <intrin.h>
#define CRC_TARGET
static bool hasInstruction() {
  int registers[4];
  __cpuid(registers, 1);
  return (registers[2] & (1 << 20)) != 0;
}
#else
#define CRC_TARGET __attribute__((target("sse4.2")))
static bool hasInstruction() { return __builtin_cpu_supports("sse4.2"); }
#endif
#elif defined(__aarch64__) && (defined(__ARM_FEATURE_CRC32) || defined(__linux__))
#include <arm_acle.h>
#define CRC_KIND "arm"
#define CRC_WORD __crc32cd
#define CRC_BYTE __crc32cb
#ifdef __ARM_FEATURE_CRC32
#define CRC_TARGET
static bool hasInstruction() { return true; }
#else
#include <sys/auxv.h>
#define CRC_TARGET __attribute__((target("+crc")))
static bool hasInstruction() { return (getauxval(AT_HWCAP) & HWCAP_CRC32) != 0; }
#endif
#endif

namespace hemline {
namespace {

constexpr uint32_t kPolynomial = 0x82f63b78;

constexpr auto kTable = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) * kPolynomial);
    table[byte] = crc;
  }
  return table;
}();

#ifdef CRC_KIND
// The product of two polynomials modulo the CRC's own. The top bit is the constant term.
constexpr uint32_t multiply(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (int bit = 31; bit >= 0; bit--) {
    product ^= (a >> bit & 1) * b;
    b = (b >> 1) ^ ((b & 1) * kPolynomial);
  }
  return product;
}

constexpr size_t kStripeBytes = 8192;
// The factor that advances a CRC over one stripe of zeros: x to the power of the stripe's bit
// count.
constexpr uint32_t kStripeFactor = [] {
  uint32_t power = 1u << 30;
  for (size_t bits = 1; bits < kStripeBytes * 8; bits *= 2) power = multiply(power, power);
  return power;
}();

CRC_TARGET uint32_t crc32cHardware(std::string_view bytes, uint32_t before) {
  uint32_t crc = ~before;
  size_t at = 0;
  // The instruction has a latency of three cycles but can issue every cycle, so three stripes are
  // interleaved.
  for (; at + 3 * kStripeBytes <= bytes.size(); at += 2 * kStripeBytes) {
    uint32_t second = 0;
    uint32_t third = 0;
    for (const size_t end = at + kStripeBytes; at < end; at += 8) {
      crc = CRC_WORD(crc, load<uint64_t>(&bytes[at]));
      second = CRC_WORD(second, load<uint64_t>(&bytes[at + kStripeBytes]));
      third = CRC_WORD(third, load<uint64_t>(&bytes[at + 2 * kStripeBytes]));
    }
    crc = multiply(multiply(crc, kStripeFactor) ^ second, kStripeFactor) ^ third;
  }
  for (; at + 8 <= bytes.size(); at += 8) crc = CRC_WORD(crc, load<uint64_t>(&bytes[at]));
  for (; at < bytes.size(); at++) crc = CRC_BYTE(crc, static_cast<uint8_t>(bytes[at]));
  return ~crc;
}
#endif

struct Implementation {
  const char* kind;
  uint32_t (*run)(std::string_view, uint32_t);
};

const Implementation& chosen() {
  static const Implementation implementation = []() -> Implementation {
#ifdef CRC_KIND
    // The check value of the CRC-32/ISCSI catalogue entry.
    if (hasInstruction() && crc32cHardware("123456789", 0) == 0xe3069283) {
      return {CRC_KIND, crc32cHardware};
    }
#endif
    return {"portable", crc32cPortable};
  }();
  return implementation;
}

}  // namespace

uint32_t crc32cPortable(std::string_view bytes, uint32_t before) {
  uint32_t crc = ~before;
  for (const char byte : bytes) crc = (crc >> 8) ^ kTable[(crc ^ static_cast<uint8_t>(byte)) & 255];
  return ~crc;
}

uint32_t crc32c(std::string_view bytes, uint32_t before) { return chosen().run(bytes, before); }

const char* crc32cKind() { return chosen().kind; }

}  // namespace hemline
