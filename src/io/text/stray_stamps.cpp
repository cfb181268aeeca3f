#include "io/text/stray_stamps.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "navmend/core/detail/stray_stamp.hpp"

namespace navmend::io::text {
namespace {

constexpr std::size_t kMostLookedAhead = 10'000;  // An epoch's IMU readings lie between two fixes.

class StraysInPlace final : public Source {
 public:
  explicit StraysInPlace(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  std::optional<Sample> next() override {
    std::optional<Sample> sample = ahead_.empty() ? source_->next() : take_ahead();
    if (!sample) return sample;
    Time& last = last_.try_emplace(sample->stream.get(), sample->log_time).first->second;
    if (is_stray(*sample, last)) sample->log_time = last;
    last = sample->log_time;
    return sample;
  }

  [[nodiscard]] std::vector<StreamPtr> streams() const override { return source_->streams(); }
  [[nodiscard]] double progress() const override { return source_->progress(); }

 private:
  std::optional<Sample> take_ahead() {
    std::optional<Sample> sample = std::move(ahead_.front());
    ahead_.pop_front();
    return sample;
  }

  /// Null past the end.
  const Sample* peek(std::size_t index) {
    if (index == ahead_.size() && (ahead_.empty() || ahead_.back()))
      ahead_.push_back(source_->next());
    return index < ahead_.size() && ahead_[index] ? &*ahead_[index] : nullptr;
  }

  /// Whether the stream soon goes on from `last` as if this sample had not been.
  bool is_stray(const Sample& sample, Time last) {
    const Duration leap = std::chrono::abs(sample.log_time - last);
    if (leap <= kLeastStampLeap) return false;
    int looked = 0;
    for (std::size_t i = 0; looked < kLongestStrayRun && i < kMostLookedAhead; ++i) {
      const Sample* later = peek(i);
      if (later == nullptr) break;
      if (later->stream != sample.stream) continue;
      ++looked;
      if (resumes_after_leap(leap, later->log_time - last)) return true;
    }
    return false;
  }

  std::unique_ptr<Source> source_;
  std::deque<std::optional<Sample>> ahead_;  ///< An empty one is the end.
  std::map<const Stream*, Time> last_;
};

}  // namespace

std::unique_ptr<Source> with_strays_in_place(std::unique_ptr<Source> source) {
  return std::make_unique<StraysInPlace>(std::move(source));
}

std::vector<Time> without_strays(const std::vector<Time>& times) {
  std::vector<Time> kept;
  for (auto time = times.begin(); time != times.end(); ++time) {
    const Duration leap = kept.empty() ? Duration() : std::chrono::abs(*time - kept.back());
    const auto end = time + std::min<std::ptrdiff_t>(1 + kLongestStrayRun, times.end() - time);
    const auto is_return = [&](Time later) {
      return resumes_after_leap(leap, later - kept.back());
    };
    if (leap <= kLeastStampLeap || std::none_of(time + 1, end, is_return)) kept.push_back(*time);
  }
  return kept;
}

}  // namespace navmend::io::text
