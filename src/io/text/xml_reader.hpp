#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_file.hpp"

struct XML_ParserStruct;

namespace navmend::io::text {

/// Streams through an XML file. Names come in lower case, without their namespace's prefix.
class XmlReader {
 public:
  explicit XmlReader(const Input& input);
  virtual ~XmlReader() = default;
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;

  /// Handles the next block's elements; false at the end. A cut file ends early, with a warning.
  /// Throws InputError.
  bool read_more();

  [[nodiscard]] double progress() const { return file_.progress(); }

 protected:
  /// `attributes` has names and values in turn, then a null.
  virtual void begin(std::string_view name, const char** attributes) = 0;

  /// `text` is what follows the element's last child, trimmed. Of a long text, it is the start.
  virtual void end(std::string_view name, std::string_view text) = 0;

  /// The file was cut, and the open elements will not end.
  virtual void end_early() {}

  /// Of the element that begins or ends.
  [[nodiscard]] std::string_view parent() const;

  [[nodiscard]] Place place() const;
  [[nodiscard]] const Input& input() const { return file_.input(); }

 private:
  template <class Action>
  static void guarded(void* self, Action action);

  TextFile file_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::vector<std::string> open_;
  std::string text_;
  std::exception_ptr failure_;
  std::size_t bytes_since_event_ = 0;
  std::int64_t skipped_lines_ = 0;
  bool has_started_ = false;
  bool has_ended_ = false;
};

/// The name of the root element of a file that starts like XML, as XmlReader spells it; or empty.
std::string xml_root(std::string_view head);

}  // namespace navmend::io::text
