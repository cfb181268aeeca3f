#pragma once

#include <string>
#include <vector>

#include "navmend/io/log.hpp"
#include "navmend/io/output.hpp"
#include "support/scratch.hpp"

namespace navmend::io::text_test {

inline std::vector<Sample> samples_in(const std::string& bytes, const ReadOptions& options = {},
                                      Monitor& monitor = silent_monitor()) {
  const test::Scratch scratch;
  std::vector<Sample> samples;
  Log({scratch.write("log", bytes)}, options, monitor).read("", {}, [&](Sample&& sample) {
    samples.push_back(std::move(sample));
  });
  return samples;
}

template <class Value>
std::vector<Value> values_in(const std::string& bytes, const ReadOptions& options = {},
                             Monitor& monitor = silent_monitor()) {
  std::vector<Value> values;
  for (const Sample& sample : samples_in(bytes, options, monitor)) {
    if (const Value* value = sample.get<Value>()) values.push_back(*value);
  }
  return values;
}

inline std::string refusal_of(const std::string& bytes) {
  return test::error_of<InputError>([&] { samples_in(bytes); });
}

inline std::string written(const std::vector<Sample>& samples, const std::string& extension) {
  const test::Scratch scratch;
  const std::filesystem::path path = scratch / ("out." + extension);
  const auto sink = output_format(path, {}).create(path, {}, silent_monitor());
  for (const Sample& sample : samples) sink->preview(sample);
  for (const Sample& sample : samples) sink->write(sample);
  sink->commit();
  return scratch.read(path.filename());
}

template <class Value>
std::vector<Sample> stream_of(const Stream& stream, const std::vector<Value>& values) {
  std::vector<Sample> samples(values.size());
  const auto shared = std::make_shared<Stream>(stream);
  for (std::size_t i = 0; i < values.size(); ++i) {
    samples[i].stream = shared;
    samples[i].value = values[i];
  }
  return samples;
}

inline std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace navmend::io::text_test
