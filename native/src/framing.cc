#include "framing.h"

#include <bit>

#include "bytes.h"
#include "crc32c.h"

namespace hemline {
namespace {

uint32_t maskedCrc(const char* data, size_t size) {
  return std::rotr(crc32c({data, size}), 15) + 0xa282ead8;
}

}  // namespace

void sealFrame(char* frame, size_t payloadBytes) {
  const uint64_t length = payloadBytes;
  std::memcpy(frame, &length, 8);
  const uint32_t lengthCrc = maskedCrc(frame, 8);
  std::memcpy(frame + 8, &lengthCrc, 4);
  const uint32_t payloadCrc = maskedCrc(frame + kFrameHeaderBytes, payloadBytes);
  std::memcpy(frame + kFrameHeaderBytes + payloadBytes, &payloadCrc, 4);
}

Frames splitFrames(std::string_view bytes) {
  Frames frames;
  while (bytes.size() - frames.consumed >= kFrameHeaderBytes) {
    const char* frame = bytes.data() + frames.consumed;
    if (maskedCrc(frame, 8) != load<uint32_t>(frame + 8)) {
      frames.damage = "length";
      break;
    }
    const auto length = load<uint64_t>(frame);
    const size_t left = bytes.size() - frames.consumed;
    if (left < kFrameBytes || length > left - kFrameBytes) {
      frames.nextPayloadBytes = length;
      break;
    }
    const char* payload = frame + kFrameHeaderBytes;
    if (maskedCrc(payload, length) != load<uint32_t>(payload + length)) {
      frames.damage = "payload";
      break;
    }
    frames.spans.push_back(static_cast<int32_t>(payload - bytes.data()));
    frames.spans.push_back(static_cast<int32_t>(payload + length - bytes.data()));
    frames.consumed += length + kFrameBytes;
  }
  return frames;
}

}  // namespace hemline
