#include "json-rows.h"

#include <simdjson.h>

#include "plain-list.h"

namespace hemline {
namespace {

namespace json = simdjson::ondemand;

// Steps over a list whose number of tokens is known. simdjson would look at each of them.
class KnownList : json::value {
 public:
  explicit KnownList(const json::value* list) : json::value(*list) {}

  void skip(size_t items) {
    json::json_iterator& tokens = iter.json_iter();
    const json::depth_t parent = tokens.depth() - 1;
    tokens.ascend_to(parent);
    tokens.reenter_child(tokens.position() + 2 * items + 1, parent + 1);
    tokens.ascend_to(parent);
  }
};

// simdjson finds the structure and the strings. Numbers are read from their text by our rules,
// which keep every integer exact and accept Python's NaN and Infinity.
class RowReader {
 public:
  RowReader(std::string_view text, const std::vector<std::string>& tupleKeys)
      : text_(text), tupleKeys_(tupleKeys) {}

  void read(Node& root, std::string_view row) {
    if (row.empty()) throw RowFault{"json", std::nullopt, "two commas have nothing between them"};
    if (row == "null") return;
    const bool scalar = !row.starts_with('{') && !row.starts_with('[');
    const auto capacity = static_cast<size_t>(text_.data() + text_.size() - row.data());
    simdjson::padded_string_view view(row, capacity);
    if (scalar || capacity < row.size() + simdjson::SIMDJSON_PADDING) {
      // simdjson reads past the end, and gives no value for a document that is one scalar.
      copy_ = scalar ? '[' + std::string(row) + ']' : std::string(row);
      const size_t length = copy_.size();
      copy_.resize(length + simdjson::SIMDJSON_PADDING);
      view = simdjson::padded_string_view(copy_.data(), length, copy_.size());
    }
    at_ = view.data();
    end_ = at_ + view.size();
    try {
      json::document document = get(parser_.iterate(view));
      json::value value = get(document.get_value());
      if (scalar) {
        addTuple(root, value, {"column0"});
      } else if (row.starts_with('{')) {
        addFields(root, value);
      } else if (!tupleKeys_.empty()) {
        addTuple(root, value, tupleKeys_);
      } else if (Node* column = root.field("column0")) {
        add(*column, value);
      } else {
        return;
      }
      if (!document.at_end()) throw RowFault{"json", std::nullopt, "text follows the value"};
    } catch (RowFault& fault) {
      fault.at = row.data() + (scalar ? 0 : at_ - view.data());
      throw;
    }
  }

 private:
  template <class T>
  static T get(simdjson::simdjson_result<T>&& result) {
    if (const auto error = result.error()) fail(error);
    return std::move(result).value_unsafe();
  }

  [[noreturn]] static void fail(simdjson::error_code error) {
    if (error == simdjson::UTF8_ERROR) throw RowFault{"encoding", std::nullopt, ""};
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    const char* cause = "a comma, colon, quote or bracket is missing or out of place";
    if (error == simdjson::UNCLOSED_STRING) cause = "a string is not closed";
    if (error == simdjson::UNESCAPED_CHARS) cause = "a string holds a raw tab or line break";
    if (error == simdjson::STRING_ERROR)
      cause = "a string holds a bad escape, or half of a surrogate pair";
    if (error == simdjson::INCOMPLETE_ARRAY_OR_OBJECT) cause = "it does not end with its bracket";
    throw RowFault{"json", std::nullopt, cause};
  }

  void addFields(Node& node, json::value& value) {
    for (auto result : get(value.get_object())) {
      json::field member = get(std::move(result));
      if (Node* child = node.field(get(member.unescaped_key(false)))) add(*child, member.value());
    }
  }

  void addTuple(Node& root, json::value& value, const std::vector<std::string>& keys) {
    size_t count = 0;
    for (auto result : get(value.get_array())) {
      json::value item = get(std::move(result));
      Node* child = count < keys.size() ? root.field(keys[count]) : nullptr;
      if (child != nullptr) add(*child, item);
      count++;
    }
    if (count != keys.size()) {
      throw RowFault{"tuple", std::nullopt, std::to_string(count), std::to_string(keys.size())};
    }
  }

  void add(Node& node, json::value& value) {
    const std::string_view token = value.raw_json_token();
    at_ = token.data();
    if (token.starts_with('"')) return node.addText(get(value.get_string()));
    if (token.starts_with('[')) {
      Node& element = node.beginList();
      if (const size_t before = element.size; addPlainList(element, {at_ + 1, end_}, "\"") > 0) {
        KnownList(&value).skip(element.size - before);
        return node.endList();
      }
      for (auto result : get(value.get_array())) {
        json::value item = get(std::move(result));
        if (!addSmallInt(element, item.raw_json_token())) add(element, item);
      }
      return node.endList();
    }
    if (token.starts_with('{')) {
      if (node.hint.verbatim) return addWhole(node, value);
      node.beginStruct();
      addFields(node, value);
      return node.endStruct();
    }
    addAtom(node, token);
  }

  // Keeps an object as its JSON text. Only its brackets are checked here.
  static void addWhole(Node& node, json::value& value) {
    std::string_view text = get(value.raw_json());
    while (isSpace(text.back())) text.remove_suffix(1);
    node.addText(text);
  }

  // Quicker than addAtom. A token is always followed by readable padding.
  bool addSmallInt(Node& node, std::string_view token) {
    int64_t value = 0;
    size_t digits = 0;
    for (unsigned digit;
         digits < 10 && (digit = static_cast<unsigned>(token.data()[digits] - '0')) < 10;
         digits++) {
      value = value * 10 + digit;
    }
    if (digits == 0 || digits != token.size() || (digits > 1 && token[0] == '0')) return false;
    at_ = token.data();
    node.addInt(value);
    return true;
  }

  static void addAtom(Node& node, std::string_view token) {
    while (!token.empty() && isSpace(token.back())) token.remove_suffix(1);
    if (token == "null") return node.addNull();
    if (token == "true" || token == "false") return node.addBool(token == "true");
    const Number number = parseNumber(token);
    if (number.kind == Number::Kind::None) {
      throw RowFault{"json", std::nullopt, excerpt(token) + " stands where a value should"};
    }
    node.addNumber(number, token);
  }

  std::string_view text_;
  const std::vector<std::string>& tupleKeys_;
  json::parser parser_;
  std::string copy_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace

Built parseJsonRows(std::string_view text, std::span<const int32_t> spans,
                    const std::vector<std::string>& tupleKeys, const ReadOptions& options) {
  RowReader reader(text, tupleKeys);
  return buildRows(options, spans.size() / 2,
                   [&](Node& root, size_t row) { reader.read(root, spanOf(text, spans, row)); });
}

}  // namespace hemline
