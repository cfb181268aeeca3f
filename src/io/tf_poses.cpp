#include "io/tf_poses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "navmend/base/text.hpp"
#include "navmend/data/tf_tree.hpp"

namespace navmend::io {
namespace {

class TfPoses final : public Source {
 public:
  TfPoses(std::unique_ptr<Source> source, const std::vector<std::string>& asked)
      : source_(std::move(source)) {
    for (const std::string& name : asked) {
      const std::vector<std::string_view> words = split(name, ':');
      if (words.size() == 3 && words[0] == "/tf") {
        chains_.push_back({std::string(words[1]), std::string(words[2]), {}});
      }
    }
  }

  std::optional<Sample> next() override {
    if (ready_.empty()) {
      std::optional<Sample> sample = source_->next();
      if (sample) {
        if (const auto* message = sample->get<TfLinks>()) add(*message, *sample);
        return sample;
      }
      for (Chain& chain : chains_) compose(chain, Duration{});
      if (ready_.empty()) return std::nullopt;
    }
    std::optional<Sample> pose = std::move(ready_.front());
    ready_.pop_front();
    return pose;
  }

  [[nodiscard]] std::vector<StreamPtr> streams() const override {
    std::vector<StreamPtr> all = source_->streams();
    for (const auto& entry : streams_) all.push_back(entry.second);
    return all;
  }

  [[nodiscard]] double progress() const override { return source_->progress(); }

 private:
  /// How long a composed pose waits for its slower links to catch up.
  static constexpr Duration kPatience = std::chrono::seconds(2);
  static constexpr std::size_t kMaxWaiting = 10'000;

  struct Chain {
    std::string ancestor;
    std::string descendant;
    std::deque<Time> waiting;
  };

  void add(const TfLinks& message, const Sample& carrier) {
    log_time_ = carrier.log_time;
    file_ = carrier.stream->file;
    if (!chains_.empty()) tree_.add(message);
    if (message.is_static) return;

    for (const TfLink& link : message.links) {
      emit(link.parent, link.child, to_pose(link.parent_from_child, link.time));
      for (Chain& chain : chains_) {
        if (sets_the_pace(link, chain)) chain.waiting.push_back(link.time);
      }
    }
    for (Chain& chain : chains_) compose(chain, kPatience);
  }

  [[nodiscard]] bool sets_the_pace(const TfLink& link, const Chain& chain) const {
    if (link.parent == chain.ancestor && link.child == chain.descendant) return false;  // Emitted.
    const std::vector<std::string_view> frames = tree_.ancestry(chain.descendant);
    const auto top = std::find(frames.begin(), frames.end(), chain.ancestor);
    const auto moving =
        std::find_if(frames.begin(), top, [this](auto frame) { return tree_.moves(frame); });
    return moving != top && *moving == link.child;
  }

  void compose(Chain& chain, Duration patience) {
    for (std::deque<Time>& waiting = chain.waiting; !waiting.empty(); waiting.pop_front()) {
      const auto found = tree_.lookup(chain.ancestor, chain.descendant, waiting.front());
      const bool may_wait = std::chrono::abs(waiting.back() - waiting.front()) < patience &&
                            waiting.size() < kMaxWaiting;
      if (may_wait && (!found || found->staleness > Duration{})) return;
      if (found) emit(chain.ancestor, chain.descendant, to_pose(found->transform, waiting.front()));
    }
  }

  void emit(const std::string& parent, const std::string& child, const Pose& pose) {
    const std::string name = fmt::format("/tf:{}:{}", parent, child);
    StreamPtr& stream = streams_[name];
    if (!stream) {
      auto made = std::make_shared<Stream>(plain_stream(Kind::kPose, file_));
      made->name = name;
      made->role = Role::kTfPose;
      stream = std::move(made);
    }
    ready_.push_back({stream, log_time_, pose, parent, child, nullptr});
  }

  std::unique_ptr<Source> source_;
  std::vector<Chain> chains_;
  TfTree tree_;
  std::map<std::string, StreamPtr> streams_;
  std::deque<Sample> ready_;
  Time log_time_;
  std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Source> with_tf_poses(std::unique_ptr<Source> source,
                                      const std::vector<std::string>& asked) {
  return std::make_unique<TfPoses>(std::move(source), asked);
}

}  // namespace navmend::io
