// The library's failures. Each is a navmend::Error that names the place and the cause, with a hint
// where there is one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace navmend {

/// Where in a file something was found.
struct Place {
  Place() = default;
  Place(std::filesystem::path path, std::int64_t line_number = 0)  // NOLINT: a path is a place.
      : file(std::move(path)), line(line_number) {}

  static Place at_byte(std::filesystem::path path, std::uint64_t offset);

  std::filesystem::path file;
  std::int64_t line = 0;   ///< From 1; 0 where there is none.
  std::int64_t byte = -1;  ///< For binary files.
};

/// "FILE", "FILE:LINE" or "FILE, byte N".
std::string to_string(const Place& place);

/// A failure that the user can act on. what() says where, what was found and what was expected;
/// hint() says what to do next, and may be empty.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& what, std::string hint = {})
      : std::runtime_error(what), hint_(std::move(hint)) {}

  [[nodiscard]] const std::string& hint() const noexcept { return hint_; }

 private:
  std::string hint_;
};

/// A file cannot be read, or does not hold what the job needs.
class InputError : public Error {
 public:
  InputError(const Place& place, const std::string& what, std::string hint = {});
};

/// A file cannot be written.
class OutputError : public Error {
 public:
  OutputError(const Place& place, const std::string& what, std::string hint = {});
};

/// An option or argument is wrong, whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The user stopped the job.
class Cancelled : public Error {
 public:
  Cancelled() : Error("stopped; nothing was written") {}
};

/// The system's words for the current errno.
std::string system_message();

}  // namespace navmend
