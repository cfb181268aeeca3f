#pragma once

#include <cereal/cereal.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "navmend/base/error.hpp"

namespace navmend {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "payloads are stored little-endian");

/// A cereal archive for a model's payload: numbers as they lie in memory, and each vector behind
/// its 8-byte length. Store types of a fixed width only, so that every machine reads them.
class PayloadWriter : public cereal::OutputArchive<PayloadWriter> {
 public:
  explicit PayloadWriter(std::string& bytes) : OutputArchive(this), bytes_(bytes) {}

  void write(const void* data, std::size_t size) {
    if (size > 0) bytes_.append(static_cast<const char*>(data), size);
  }

 private:
  std::string& bytes_;
};

/// Reads what PayloadWriter wrote. Unlike cereal's own archives, it never allocates for a stored
/// length that the remaining bytes cannot back. Throws Error.
class PayloadReader : public cereal::InputArchive<PayloadReader> {
 public:
  explicit PayloadReader(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

  void require_room(std::uint64_t count, std::size_t size) const {
    if (count > rest_.size() / size) throw Error("it ends too early");
  }

  void read(void* data, std::size_t size) {
    require_room(size, 1);
    if (size > 0) std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  void require_end() const {
    if (!rest_.empty()) throw Error("it goes on past its end");
  }

 private:
  std::string_view rest_;
};

template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
void save(PayloadWriter& archive, const T& value) {
  archive.write(&value, sizeof value);
}

template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
void load(PayloadReader& archive, T& value) {
  std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> stored{};
  archive.read(&stored, sizeof stored);
  value = static_cast<T>(stored);
}

template <class T>
void save(PayloadWriter& archive, const std::vector<T>& values) {
  archive(std::uint64_t{values.size()});
  if constexpr (std::is_arithmetic_v<T>) {
    archive.write(values.data(), values.size() * sizeof(T));
  } else {
    for (const T& value : values) archive(value);
  }
}

template <class T>
void load(PayloadReader& archive, std::vector<T>& values) {
  std::uint64_t count = 0;
  archive(count);
  values.clear();
  if constexpr (std::is_arithmetic_v<T>) {
    archive.require_room(count, sizeof(T));
    values.resize(count);
    archive.read(values.data(), count * sizeof(T));
  } else {
    archive.require_room(count, 1);
    while (values.size() < count) archive(values.emplace_back());
  }
}

/// For checking what was loaded: throws Error("it has " + `flaw`) unless `holds`.
inline void require_stored(bool holds, const char* flaw) {
  if (!holds) throw Error(std::string("it has ") + flaw);
}

/// Returns `read(archive)`, which must take the whole payload. An Error from it becomes an
/// InputError that names `file`.
template <class Read>
auto read_payload(std::string_view payload, const std::filesystem::path& file, Read read) {
  try {
    PayloadReader archive(payload);
    auto loaded = read(archive);
    archive.require_end();
    return loaded;
  } catch (const Error& error) {
    throw InputError(file, std::string("is not a valid model: ") + error.what(),
                     "train the model again");
  }
}

}  // namespace navmend

CEREAL_SETUP_ARCHIVE_TRAITS(navmend::PayloadReader, navmend::PayloadWriter)
