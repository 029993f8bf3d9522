// libFuzzer's way into the addon's parsers. FUZZ_TARGET names one. An input's first byte chooses
// the options, and whatever a parser returns must hold together, since JavaScript will trust it.
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "cells.h"
#include "example-decode.h"
#include "framing.h"
#include "json-items.h"
#include "json-rows.h"

namespace {

using namespace hemline;

#define REQUIRE(condition) \
  ((condition) ? void() : (std::fputs("Broken: " #condition "\n", stderr), std::abort()))

void checkOffsets(const Node& node, size_t end) {
  REQUIRE(node.offsets.size() == node.size + 1 && node.offsets.front() == 0);
  REQUIRE(std::is_sorted(node.offsets.begin(), node.offsets.end()));
  REQUIRE(static_cast<size_t>(node.offsets.back()) == end);
}

void checkNode(const Node& node) {
  for (const uint32_t slot : node.nulls) REQUIRE(slot < node.size);
  if (node.kind == Node::Kind::List) {
    checkOffsets(node, node.element->size);
    checkNode(*node.element);
  } else if (node.kind == Node::Kind::Struct) {
    for (const auto& field : node.fields) {
      REQUIRE(field->size == node.size);
      checkNode(*field);
    }
  } else if (node.kind == Node::Kind::Leaf && isText(node.dtype)) {
    checkOffsets(node, node.data.size());
  } else if (node.kind == Node::Kind::Leaf) {
    REQUIRE(node.data.size() == node.size * sizeOf(node.dtype));
  }
}

// Every row is either in the columns or has a fault.
void checkRows(const Built& built, size_t rows) {
  if (!built.faults.empty() && std::string_view(built.faults[0].kind) == "columns") return;
  REQUIRE(built.tree->root.size + built.faults.size() == rows);
  checkNode(built.tree->root);
}

void checkSpans(const std::vector<int32_t>& spans, size_t consumed, size_t size) {
  REQUIRE(std::is_sorted(spans.begin(), spans.end()) && consumed <= size);
  REQUIRE(spans.empty() || static_cast<size_t>(spans.back()) <= consumed);
}

// The parts of `text` between one `separator` and the next.
std::vector<int32_t> spansBetween(std::string_view text, std::string_view separator) {
  std::vector<int32_t> spans;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    spans.insert(spans.end(), {static_cast<int32_t>(start), static_cast<int32_t>(end)});
    start = end + separator.size();
  }
  return spans;
}

ReadOptions optionsOf(uint8_t bits) {
  ReadOptions options;
  const std::optional<Dtype> dtypes[] = {std::nullopt, Dtype::String, Dtype::Int64, Dtype::Float32};
  options.hints["a"] = {dtypes[bits & 3], (bits & 4) != 0, (bits & 8) != 0, (bits & 16) != 0};
  if (bits & 32) options.wanted = {"a", "c/d"};
  return options;
}

// No mutation finds a checksum, so the input is also framed here, and then damaged in one bit.
void fuzzFrames(std::string_view input, uint8_t bits) {
  const Frames raw = splitFrames(input);
  checkSpans(raw.spans, raw.consumed, input.size());
  const auto payloads = spansBetween(input, "||");
  std::string file;
  for (size_t index = 0; index < payloads.size() / 2; index++) {
    const std::string_view payload = spanOf(input, payloads, index);
    std::string frame = std::string(kFrameHeaderBytes, 0) + std::string(payload) + "crc.";
    sealFrame(frame.data(), payload.size());
    file += frame;
  }
  const Frames whole = splitFrames(file);
  REQUIRE(whole.consumed == file.size() && whole.spans.size() == payloads.size());
  const size_t at = std::accumulate(input.begin(), input.end(), size_t{0}) % file.size();
  REQUIRE(splitFrames(std::string_view(file).substr(0, at)).consumed <= at);
  file[at] = static_cast<char>(file[at] ^ (1 << (bits & 7)));
  const Frames damaged = splitFrames(file);
  REQUIRE(damaged.damage != nullptr && damaged.consumed <= at);
}

void fuzzExamples(std::string_view input, uint8_t bits) {
  const auto spans = spansBetween(input, "||");
  checkRows(decodeExamples(input, spans, (bits & 64) != 0, optionsOf(bits)), spans.size() / 2);
}

void fuzzCells(std::string_view input, uint8_t bits) {
  const std::string text = std::string(input) + '\0';
  const auto rows = static_cast<size_t>(std::count(text.begin(), text.end(), '\0'));
  checkRows(parseCells(text, {"a"}, optionsOf(bits)), rows);

  // The same input as a table, in a dialect that its length chooses.
  TableFormat format{{}, {"a", "b"}, {0, 2}, {}, (bits & 64) != 0, (bits & 128) != 0};
  const size_t choice = input.size() % 7;
  format.dialect = {choice == 1 ? ", " : ",",  '\n', choice != 2, choice == 3, choice == 4,
                    choice == 5 ? 2 : SIZE_MAX};
  if (choice == 6) format.missing = {"NA", "-1"};
  std::vector<int32_t> starts = findTableRows(input, format.dialect, {3, {}, "a"}, true).starts;
  checkSpans(starts, input.size(), input.size());
  starts.pop_back();
  checkRows(parseTable(input, starts, format, optionsOf(bits)), starts.size());
}

void fuzzJson(std::string_view input, uint8_t bits) {
  const JsonItems items = splitJsonItems(input, (bits & 64) != 0);
  checkSpans(items.spans, items.consumed, input.size());
  const auto spans = spansBetween(input, "\n");
  const auto keys = bits & 128 ? std::vector<std::string>{"a", "b"} : std::vector<std::string>{};
  checkRows(parseJsonRows(input, spans, keys, optionsOf(bits)), spans.size() / 2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = std::map<std::string, void (*)(std::string_view, uint8_t)>{
      {"tfrecord", fuzzFrames},
      {"example", fuzzExamples},
      {"cells", fuzzCells},
      {"json", fuzzJson}}.at(std::getenv("FUZZ_TARGET"));
  if (size > 0) target({reinterpret_cast<const char*>(data) + 1, size - 1}, data[0]);
  return 0;
}
