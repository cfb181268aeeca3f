#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace navmend::io::bag {

class SqliteError : public std::runtime_error {
 public:
  SqliteError(int code, const std::string& what) : std::runtime_error(what), code_(code) {}
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

/// A prepared statement. Every function throws SqliteError.
class Statement {
 public:
  /// Moves to the next row; false past the last.
  bool step();

  /// Gives its next parameters these integers, texts and blobs, which must last until it has run.
  template <class... Values>
  Statement& with(const Values&... values) {
    (bind(++bound_, values), ...);
    return *this;
  }

  /// Runs it once, and readies it for other values.
  void run();

  [[nodiscard]] std::int64_t integer(int column) const;

  /// Of a text or a blob. They last until the next step.
  [[nodiscard]] std::string_view bytes(int column) const;

  /// The text in the column of that name; empty if there is none.
  [[nodiscard]] std::string text(std::string_view name) const;

  struct Blob {
    std::string_view bytes;
  };

 private:
  friend class Database;
  Statement(const class Database& database, sqlite3_stmt* handle);

  void bind(int index, std::int64_t value);
  void bind(int index, const std::string& text);
  void bind(int index, Blob blob);

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int bound_ = 0;
};

/// An SQLite database in files that are already open. SQLite never learns their names, so it
/// cannot lock, change or add a file beside an input, and an output can stay unnamed until it is
/// whole. Every function throws SqliteError.
class Database {
 public:
  enum class Access : std::uint8_t { kRead, kWrite };

  /// `wal_descriptor` is that of a write-ahead log to read, or -1. Both must outlive it.
  Database(Access access, int descriptor, int wal_descriptor = -1);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  void execute(const std::string& statements);
  [[nodiscard]] Statement prepare(const std::string& statement) const;

  /// Throws unless `code` is a success.
  void check(int code) const;

  struct FileSystem;

 private:
  std::unique_ptr<FileSystem> files_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

}  // namespace navmend::io::bag
