#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/base/monitor.hpp"
#include "navmend/base/options.hpp"
#include "navmend/data/sink.hpp"

namespace navmend::io {

enum class EstimatesAs : std::uint8_t {
  kMarked,  ///< With a status that tells consumers not to trust them.
  kFix,     ///< With a status that consumers accept.
};

enum class Compression : std::uint8_t { kAuto, kNone, kBz2, kLz4, kZstd };

struct WriteOptions {
  std::string format;  ///< An extension without its dot. If empty, the output's own.
  EstimatesAs estimates_as = EstimatesAs::kMarked;
  Compression compression = Compression::kAuto;
  /// For a bag: it appears with its first message, and a crash loses only its last two seconds.
  bool survives_crash = false;
};

void describe(EstimatesAs& estimates_as, OptionTable& table);
void describe(WriteOptions& options, OptionTable& table);

/// A format that navmend writes.
struct OutputFormat {
  using Create = std::unique_ptr<Sink> (*)(const std::filesystem::path&, const WriteOptions&,
                                           Monitor&);

  std::string_view extension;  ///< Without its dot.
  /// The kinds of the one stream that it holds, likeliest first. None for a bag, which holds all.
  std::vector<Kind> kinds;
  Create create;

  [[nodiscard]] bool is_bag() const { return kinds.empty(); }
};

/// The format that `path` is to be written in; CSV for "-". Throws UsageError if there is none.
const OutputFormat& output_format(const std::filesystem::path& path, const WriteOptions& options);

}  // namespace navmend::io
