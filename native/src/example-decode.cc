#include "example-decode.h"

#include <simdjson.h>

#include "tensor-proto.h"
#include "wire.h"

namespace hemline {
namespace {

class RecordReader {
 public:
  explicit RecordReader(bool asStored) : asStored_(asStored) {}

  void read(Node& root, std::string_view record) {
    if (const auto tensor = decodeTensor(record)) {
      if (Node* node = root.field("column0")) addTensor(*node, *tensor);
      return;
    }
    try {
      // Protobuf parsers skip unknown fields, and so would misread other message types as Examples.
      // Unknown fields are rejected here.
      while (!record.empty()) {
        const Field map = takeField(record);
        if (map.number != 1 && map.number != 2) throw Malformed{};
        for (std::string_view entries = map.message(); !entries.empty();) {
          addEntry(root, takeItem(entries), map.number == 2);
        }
      }
    } catch (const Malformed&) {
      throw RowFault{"message", std::nullopt, ""};
    }
  }

 private:
  void addEntry(Node& root, std::string_view entry, bool steps) {
    std::optional<std::string_view> parts[2];
    while (!entry.empty()) {
      const Field field = takeField(entry);
      if (field.number - 1 > 1 || parts[field.number - 1]) throw Malformed{};
      parts[field.number - 1] = field.message();
    }
    const std::string_view key = parts[0].value_or("");
    if (!parts[1] || !simdjson::validate_utf8(key)) throw Malformed{};
    Node* node = steps && root.hasValueFor(key) ? root.field("feature_lists/" + std::string(key))
                                                : root.field(key);
    if (node == nullptr) return;
    if (!steps) return addFeature(*node, *parts[1]);
    Node& step = node->beginList();
    while (!parts[1]->empty()) addFeature(step, takeItem(*parts[1]));
    node->endList();
  }

  void addFeature(Node& node, std::string_view feature) {
    if (feature.empty()) return node.addNull();
    const Field list = takeField(feature);
    if (list.number - 1 > 2 || !feature.empty()) throw Malformed{};
    const Dtype dtype = list.number == 1   ? Dtype::Bytes
                        : list.number == 2 ? Dtype::Float32
                                           : Dtype::Int64;
    const bool one = readList(list.message(), dtype) == 1;

    const bool fresh = node.kind == Node::Kind::Unknown;
    if (dtype == Dtype::Bytes && (fresh ? mayBeTensors(node) : node.guessed)) {
      if (const auto tensor = one ? decodeTensor(strings_[0]) : std::nullopt) {
        node.guessed = true;
        return addTensor(node, *tensor);
      }
      plain_.insert(*node.name);
      if (!fresh) throw StartOver{};
    }
    if (fresh) {
      node.guessed = false;
      node.plain = dtype == Dtype::Bytes;
      node.single = one && !asStored_ && !lists_.contains(*node.name);
    } else if (node.single && !one) {
      lists_.insert(*node.name);
      throw StartOver{};
    }

    Node& values = node.single ? node : node.beginList();
    values.expectType(dtype);
    if (dtype != Dtype::Bytes) values.addTyped(dtype, numbers_.view());
    for (const std::string_view text : strings_) values.addText(text, Dtype::Bytes);
    if (!node.single) node.endList();
  }

  bool mayBeTensors(const Node& node) const {
    return !asStored_ && !node.hint.plain && !node.hint.verbatim && !plain_.contains(*node.name);
  }

  // Fills strings_ or numbers_, and returns the count.
  size_t readList(std::string_view list, Dtype dtype) {
    strings_.clear();
    numbers_.clear();
    while (!list.empty()) {
      const Field field = takeField(list);
      if (field.number != 1) throw Malformed{};
      if (dtype == Dtype::Bytes) {
        strings_.push_back(field.message());
      } else if (dtype == Dtype::Float32) {
        numbers_.append(field.elements(WireType::Fixed32));
      } else {
        std::string_view varints = field.elements(WireType::Varint);
        while (!varints.empty()) numbers_.push(takeVarint(varints));
      }
    }
    return dtype == Dtype::Bytes ? strings_.size() : numbers_.size() / sizeOf(dtype);
  }

  const bool asStored_;
  std::set<std::string> lists_;
  std::set<std::string> plain_;
  std::vector<std::string_view> strings_;
  Bytes numbers_;
};

// An Example does not say whether its bytes are text.
void findStrings(Node& node) {
  if (node.kind == Node::Kind::List) findStrings(*node.element);
  for (const auto& field : node.fields) findStrings(*field);
  if (node.kind != Node::Kind::Leaf || node.dtype != Dtype::Bytes) return;
  const std::string_view data = node.data.view();
  const auto splitsACharacter = [&](int32_t at) {
    return static_cast<size_t>(at) < data.size() && (data[static_cast<size_t>(at)] & 0xc0) == 0x80;
  };
  if (simdjson::validate_utf8(data) && std::ranges::none_of(node.offsets, splitsACharacter)) {
    node.dtype = Dtype::String;
  }
}

}  // namespace

Built decodeExamples(std::string_view bytes, std::span<const int32_t> spans, bool asStored,
                     const ReadOptions& options) {
  RecordReader reader(asStored);
  Built built = buildRows(options, spans.size() / 2, [&](Node& root, size_t row) {
    reader.read(root, spanOf(bytes, spans, row));
  });
  findStrings(built.tree->root);
  return built;
}

}  // namespace hemline
