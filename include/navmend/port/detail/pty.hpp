#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "navmend/port/detail/descriptor.hpp"

namespace navmend::port {

/// A pseudo-terminal, which other programs open like a serial port, under a name of the user's.
///
/// Like a real port it keeps nothing for a reader that is not there, so that none starts on stale
/// fixes. Readers may come and go.
class Pty {
 public:
  /// Makes `link` point at the device. It replaces only a link to a pseudo-terminal, as a killed
  /// run leaves behind. Throws OutputError.
  explicit Pty(std::filesystem::path link);
  ~Pty();
  Pty(const Pty&) = delete;
  Pty& operator=(const Pty&) = delete;

  /// Discards what a reader has left unread once the buffer is full and stays so.
  void write(std::string_view bytes);

  /// What other programs have written, if anything. Never waits. Call it often, since it also
  /// notices that a reader has gone.
  std::string read();

  /// Waits while a reader is still taking what was written. Closing would discard that.
  void drain();

  /// For poll(), to wake for read(). Negative while no program has it open.
  [[nodiscard]] int descriptor() const { return has_reader_ ? master_.number() : -1; }

  /// How often write() has discarded.
  [[nodiscard]] std::uint64_t overruns() const { return overruns_; }

 private:
  [[nodiscard]] Descriptor open_device() const;
  void make_link() const;
  void reset_device() const;
  void look_for_reader();

  std::filesystem::path link_;
  std::filesystem::path device_;
  Descriptor master_;
  bool has_reader_ = false;
  std::uint64_t overruns_ = 0;
};

}  // namespace navmend::port
