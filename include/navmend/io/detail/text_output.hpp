#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "navmend/base/detail/output_file.hpp"

namespace navmend::io {

/// Whether the name ends in ".gz".
bool is_gzip_name(const std::filesystem::path& path);

/// The ending that names a file's format, in lower case: ".csv" for "RUN.CSV.gz".
std::string format_ending(const std::filesystem::path& path);

/// An OutputFile for text, which is gzipped if the name says so.
class TextOutput {
 public:
  explicit TextOutput(const std::filesystem::path& path);
  ~TextOutput();

  void write(std::string_view text);
  void commit();

  [[nodiscard]] bool is_empty() const { return is_empty_; }
  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }

 private:
  class Gzip;

  OutputFile file_;
  std::unique_ptr<Gzip> gzip_;
  bool is_empty_ = true;
};

}  // namespace navmend::io
