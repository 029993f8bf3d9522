#include "list-cell.h"

#include <algorithm>
#include <charconv>

#include "plain-list.h"

namespace hemline {
namespace {

struct NotAList {
  const char* cause;
  bool cutShort;
};

void appendUtf8(std::string& out, uint32_t point) {
  const int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out += static_cast<char>(more == 0 ? point : (0xff80u >> more) | point >> (6 * more));
  for (int shift = 6 * (more - 1); shift >= 0; shift -= 6) {
    out += static_cast<char>(0x80 | (point >> shift & 0x3f));
  }
}

bool isWordCharacter(char c) {
  return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '.' || c == '-' ||
         c == '+' || c == '_';
}

// The constructors that repr puts around a value, such as np.int64(3) and array([1, 2]).
bool isWrapper(std::string_view word) {
  const size_t dot = word.find('.');
  const std::string_view module = dot == word.npos ? "" : word.substr(0, dot);
  const std::string_view name = word.substr(dot + 1);
  if (module.empty()) return name == "array" || name == "list" || name == "tensor";
  if (module != "np" && module != "numpy") return false;
  return name == "array" || name == "str_" || name == "bytes_" ||
         std::ranges::any_of(kDtypeNames, [&](const char* dtype) { return name == dtype; });
}

// With a null node, each method only checks the syntax.
class Parser {
 public:
  explicit Parser(std::string_view cell) : rest_(cell) {}

  void read(Node* node) {
    value(node, 0);
    skipSpace();
    if (!rest_.empty()) throw NotAList{"text follows its last bracket", false};
  }

  // These counts are complete only after a syntax check, that is, a read with a null node.
  size_t values = 0;
  size_t commas = 0;
  bool elided = false;

 private:
  bool skipSpace() {
    const size_t before = rest_.size();
    while (!rest_.empty() && isSpace(rest_[0])) rest_.remove_prefix(1);
    return rest_.size() < before;
  }
  char peek() const {
    if (rest_.empty()) throw NotAList{"it ends before its last bracket", true};
    return rest_[0];
  }
  bool take(char wanted) {
    if (peek() != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void value(Node* node, size_t nesting) {
    if (nesting > kMaxNesting) throw NotAList{"it is nested too deeply", false};
    skipSpace();
    if (take('[')) return list(node, ']', nesting);
    if (take('(')) return list(node, ')', nesting);
    if (take('{')) return dict(node, nesting);
    values++;
    const std::string_view word = takeWord();
    const char next = rest_.empty() ? ' ' : rest_[0];
    if ((next == '\'' || next == '"') && (word.empty() || word == "u" || word == "b")) {
      const std::string_view text = quoted(word == "b");
      if (node) node->addText(text, word == "b" ? Dtype::Bytes : Dtype::String);
    } else if (next == '(' && isWrapper(word)) {
      rest_.remove_prefix(1);
      value(node, nesting + 1);
      skipKeywords();
    } else {
      atom(node, word);
    }
  }

  std::string_view takeWord() {
    size_t size = 0;
    while (size < rest_.size() && isWordCharacter(rest_[size])) size++;
    const std::string_view word = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return word;
  }

  // Passes over what follows a wrapper's value, such as `, dtype=int32)`.
  void skipKeywords() {
    skipSpace();
    if (take(')')) return;
    if (!take(',')) throw NotAList{"a call holds more than a value", false};
    skipSpace();
    if (takeWord().empty() || !take('=')) throw NotAList{"a call holds more than a value", false};
    for (size_t depth = 1; depth > 0; rest_.remove_prefix(1)) {
      if (peek() == '(') depth++;
      if (peek() == ')') depth--;
    }
  }

  void atom(Node* node, std::string_view word) {
    if (const Number number = parseNumber(word); number.kind != Number::Kind::None) {
      if (node) node->addNumber(number, word);
    } else if (word == "None" || word == "null") {
      if (node) node->addNull();
    } else if (word == "True" || word == "true" || word == "np.True_") {
      if (node) node->addBool(true);
    } else if (word == "False" || word == "false" || word == "np.False_") {
      if (node) node->addBool(false);
    } else if (word == "...") {
      values--;
      elided = true;
    } else {
      throw NotAList{"it holds something other than numbers and quoted strings", rest_.empty()};
    }
  }

  // Items are separated by commas, or by spaces alone as NumPy prints them, but never by a mix.
  void list(Node* node, char closer, size_t nesting) {
    Node* element = node ? &node->beginList() : nullptr;
    if (element && closer == ']' && nesting < kMaxNesting) {
      const size_t taken = addPlainList(*element, rest_, "'\"");
      rest_.remove_prefix(taken);
      if (taken > 0) return node->endList();
    }
    char separator = 0;
    for (skipSpace(); !take(closer);) {
      value(element, nesting + 1);
      const bool spaced = skipSpace();
      if (peek() == closer) continue;
      const char found = take(',') ? ',' : ' ';
      if ((found == ' ' && !spaced) || (separator != 0 && found != separator && !elided)) {
        throw NotAList{"a comma is missing or out of place", false};
      }
      separator = found;
      commas += found == ',';
      skipSpace();
    }
    if (node) node->endList();
  }

  void dict(Node* node, size_t nesting) {
    if (node) node->beginStruct();
    for (skipSpace(); !take('}'); skipSpace()) {
      if (peek() != '\'' && peek() != '"') throw NotAList{"a key is not a string", false};
      const std::string_view key = quoted(false);
      Node* child = node ? node->field(key) : nullptr;
      skipSpace();
      if (!take(':')) throw NotAList{"a colon is missing", false};
      value(child, nesting + 1);
      skipSpace();
      if (!take(',') && peek() != '}') throw NotAList{"a comma is missing", false};
    }
    if (node) node->endStruct();
  }

  // The result is valid until the next call.
  std::string_view quoted(bool bytes) {
    const char quote = rest_[0];
    rest_.remove_prefix(1);
    text_.clear();
    while (!take(quote)) {
      if (take('\\')) {
        escape(bytes);
      } else {
        text_ += rest_[0];
        rest_.remove_prefix(1);
      }
    }
    return text_;
  }

  void escape(bool bytes) {
    constexpr std::string_view kLetters = "\\'\"/ntrbfav";
    constexpr std::string_view kMeanings = "\\'\"/\n\t\r\b\f\a\v";
    const char letter = peek();
    rest_.remove_prefix(1);
    if (const size_t index = kLetters.find(letter); index != kLetters.npos) {
      text_ += kMeanings[index];
    } else if (letter == 'x' && bytes) {
      text_ += static_cast<char>(hex(2));
    } else if (letter == 'x' || letter == 'u' || letter == 'U') {
      uint32_t point = hex(letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
      if (point >> 10 == 0xd800 >> 10 && take('\\') && take('u')) {
        const uint32_t low = hex(4);
        if (low >> 10 == 0xdc00 >> 10) point = 0x10000 + ((point & 1023) << 10 | (low & 1023));
      }
      if (point > 0x10ffff || point >> 11 == 0xd800 >> 11) {
        throw NotAList{"an escape in it is no Unicode character", false};
      }
      appendUtf8(text_, point);
    } else {
      throw NotAList{"a string in it holds a bad escape", false};
    }
  }

  uint32_t hex(size_t count) {
    const std::string_view digits = rest_.substr(0, count);
    uint32_t point = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), point, 16).ptr;
    if (static_cast<size_t>(end - digits.data()) != count) {
      throw NotAList{"a string in it holds a bad escape", false};
    }
    rest_.remove_prefix(count);
    return point;
  }

  std::string_view rest_;
  std::string text_;
};

bool opensAList(std::string_view cell) {
  return cell.starts_with('[') || cell.starts_with('(') || cell.starts_with("array([") ||
         cell.starts_with("tensor([");
}

}  // namespace

bool isListCell(std::string_view cell) {
  if (!opensAList(cell)) return false;
  Parser parser(cell);
  try {
    parser.read(nullptr);
  } catch (const NotAList& failure) {
    return failure.cutShort && parser.values > 1 && cell[0] != '(';
  }
  // "(555)" and "[...]" are ordinary text.
  return cell[0] == '(' ? parser.commas > 0 : !parser.elided || parser.values > 0;
}

void addListCell(Node& node, std::string_view cell) {
  Parser parser(cell);
  try {
    if (!opensAList(cell)) throw NotAList{"it does not start with a bracket", false};
    parser.read(&node);
  } catch (const NotAList& failure) {
    if (!parser.elided) throw RowFault{"list", node.name, excerpt(cell), failure.cause};
  }
  if (parser.elided) throw RowFault{"elided", node.name, excerpt(cell)};
}

}  // namespace hemline
