#include "io/bag/sqlite.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "io/bag/container.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io::bag {

/// What SQLite calls a VFS, for one database.
struct Database::FileSystem {
  ~FileSystem() { sqlite3_vfs_unregister(&vfs); }

  sqlite3_vfs vfs = *sqlite3_vfs_find(nullptr);  ///< The default's clock and random numbers stay.
  std::string name = fmt::format("navmend-{}", fmt::ptr(this));
  int descriptor = -1;
  int wal_descriptor = -1;
  std::string failure;  ///< In the system's words.
};

namespace {

struct SqliteFile : sqlite3_file {
  Database::FileSystem* files;
  int descriptor;  ///< -1 for an empty log.

  static SqliteFile& of(sqlite3_file* file) { return *static_cast<SqliteFile*>(file); }

  [[nodiscard]] int fail(int code, const std::string& cause) const {
    files->failure = cause;
    return code;
  }
};

int read_at(sqlite3_file* base, void* bytes, int size, sqlite3_int64 offset) {
  const SqliteFile& file = SqliteFile::of(base);
  const ssize_t count = file.descriptor < 0 ? 0 : ::pread(file.descriptor, bytes, size, offset);
  if (count == size) return SQLITE_OK;
  if (count < 0) return file.fail(SQLITE_IOERR_READ, system_message());
  // SQLite would take zeros for the rest of a page that was cut, and so make up a message.
  if (offset > 0) return SQLITE_CORRUPT;
  std::fill(static_cast<char*>(bytes) + count, static_cast<char*>(bytes) + size, '\0');
  return SQLITE_IOERR_SHORT_READ;
}

int write_at(sqlite3_file* base, const void* bytes, int size, sqlite3_int64 offset) {
  const SqliteFile& file = SqliteFile::of(base);
  for (ssize_t done = 0; done < size;) {
    const ssize_t count = ::pwrite(file.descriptor, static_cast<const char*>(bytes) + done,
                                   size - done, offset + done);
    if (count < 0) return file.fail(SQLITE_IOERR_WRITE, system_message());
    done += count;
  }
  return SQLITE_OK;
}

int size_of(sqlite3_file* file, sqlite3_int64* size) {
  struct stat status {};
  *size = ::fstat(SqliteFile::of(file).descriptor, &status) == 0 ? status.st_size : 0;
  return SQLITE_OK;
}

constexpr auto kDoNothing = [](auto... /*arguments*/) { return SQLITE_OK; };

constexpr sqlite3_io_methods file_methods() {
  sqlite3_io_methods methods{};
  methods.iVersion = 1;
  methods.xRead = read_at;
  methods.xWrite = write_at;
  methods.xFileSize = size_of;
  methods.xClose = methods.xSectorSize = methods.xDeviceCharacteristics = kDoNothing;
  methods.xSync = methods.xLock = methods.xUnlock = kDoNothing;
  methods.xTruncate = kDoNothing;
  methods.xCheckReservedLock = [](sqlite3_file*, int* is_locked) { return *is_locked = 0; };
  methods.xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; };
  return methods;
}
constexpr sqlite3_io_methods kFileMethods = file_methods();

int open_file(sqlite3_vfs* vfs, const char* /*name*/, sqlite3_file* base, int flags, int* granted) {
  SqliteFile& file = SqliteFile::of(base);
  file.pMethods = nullptr;
  if ((flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0) return SQLITE_CANTOPEN;
  file.pMethods = &kFileMethods;
  file.files = static_cast<Database::FileSystem*>(vfs->pAppData);
  file.descriptor =
      (flags & SQLITE_OPEN_WAL) != 0 ? file.files->wal_descriptor : file.files->descriptor;
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

int has_file(sqlite3_vfs* vfs, const char* name, int /*flags*/, int* exists) {
  const auto* files = static_cast<Database::FileSystem*>(vfs->pAppData);
  *exists = static_cast<int>(files->wal_descriptor >= 0 && std::string_view(name) == "bag-wal");
  return SQLITE_OK;
}

}  // namespace

Database::Database(Access access, int descriptor, int wal_descriptor)
    : files_(std::make_unique<FileSystem>()) {
  files_->descriptor = descriptor;
  files_->wal_descriptor = wal_descriptor;
  sqlite3_vfs& vfs = files_->vfs;
  vfs.zName = files_->name.c_str();
  vfs.pAppData = files_.get();
  vfs.szOsFile = sizeof(SqliteFile);
  vfs.xOpen = open_file;
  vfs.xAccess = has_file;
  vfs.xDelete = kDoNothing;
  vfs.xFullPathname = [](sqlite3_vfs*, const char* name, int size, char* full) {
    sqlite3_snprintf(size, full, "%s", name);
    return SQLITE_OK;
  };
  sqlite3_vfs_register(&vfs, 0);

  const int mode =
      access == Access::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2("bag", &opened, mode | SQLITE_OPEN_NOMUTEX, vfs.zName);
  handle_.reset(opened);
  check(code);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kMaxRecordBytes);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);  // One might never end.
  execute("PRAGMA locking_mode = EXCLUSIVE");  // Keeps a log's index in memory, not in a -shm file.
}

Database::~Database() = default;

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  throw SqliteError(code,
                    files_->failure.empty() ? sqlite3_errmsg(handle_.get()) : files_->failure);
}

void Database::execute(const std::string& statements) {
  check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

Statement Database::prepare(const std::string& statement) const {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), statement.c_str(), -1, &prepared, nullptr));
  return {*this, prepared};
}

Statement::Statement(const Database& database, sqlite3_stmt* handle)
    : database_(&database), handle_(handle, sqlite3_finalize) {}

bool Statement::step() {
  const int code = sqlite3_step(handle_.get());
  database_->check(code);
  return code == SQLITE_ROW;
}

void Statement::run() {
  step();
  sqlite3_reset(handle_.get());
  bound_ = 0;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

std::string_view Statement::bytes(int column) const {
  const auto* first = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  if (first == nullptr) return "";
  return {first, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

std::string Statement::text(std::string_view name) const {
  for (int column = 0; column < sqlite3_column_count(handle_.get()); ++column) {
    if (name == sqlite3_column_name(handle_.get(), column)) return std::string(bytes(column));
  }
  return {};
}

void Statement::bind(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind(int index, const std::string& text) {
  database_->check(sqlite3_bind_text64(handle_.get(), index, text.data(), text.size(),
                                       SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
  const char* first = blob.bytes.empty() ? "" : blob.bytes.data();  // A null pointer would be NULL.
  database_->check(
      sqlite3_bind_blob64(handle_.get(), index, first, blob.bytes.size(), SQLITE_STATIC));
}

}  // namespace navmend::io::bag
