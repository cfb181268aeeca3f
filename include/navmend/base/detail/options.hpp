#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace navmend {

/// One field of an options struct, as every front end sees it: by name, and as text.
struct Option {
  std::string name;  ///< In snake_case: the config key, and NAME in `--set NAME=VALUE`.
  std::string help;
  std::string value_name;            ///< Stands for the value in help, such as "M".
  std::vector<std::string> choices;  ///< The only values, if it is a choice.
  bool is_flag = false;              ///< Also has a flag of its own: `--the-name`.
  bool is_switch = false;            ///< A bool, whose flag needs no value.
  bool is_path = false;              ///< In a config file, relative to that file.
  bool is_list = false;              ///< Comma-separated; a repeated flag adds to it.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;

  /// Stores a value in the field. Throws UsageError saying what was expected.
  std::function<void(const Option&, std::string_view)> set;
  std::string default_text;  ///< The field's value when it was added; empty if it had none.

  Option& flag(std::string shown_as = {});
  Option& within(double least, double most);
  Option& at_least(double least) { return within(least, high); }
  Option& positive();
};

/// The fields of an options struct. A struct lists them once, in a function beside it,
///
///     void describe(FillOptions& options, OptionTable& table) {
///       table.add("max_error", options.max_error_m, "Decline wider bounds").positive().flag("M");
///     }
///
/// and that yields its flags, `--set` names, config keys and help. Defaults stay in the struct,
/// which must outlive the table. A struct that holds others calls their describe().
///
/// Several fields may share a name. A value then goes to each that takes it, so that
/// `--method kalman` reaches the fixes and leaves the scans alone.
class OptionTable {
 public:
  /// For bool, integers, reals, strings, paths and lists of strings, or an optional of one.
  template <class Field>
  Option& add(std::string name, Field& field, std::string help) {  // NOLINT: both are moved.
    Option& option = add_custom(std::move(name), std::move(help), show(field), nullptr);
    option.set = [&field](const Option& self, std::string_view text) { read(self, text, field); };
    using Value = typename Unwrapped<Field>::Type;
    option.is_switch = std::is_same_v<Value, bool>;
    option.is_path = std::is_same_v<Value, std::filesystem::path>;
    option.is_list = std::is_same_v<Value, std::vector<std::string>>;
    return option;
  }

  /// For an enum, or an optional of one, with the name of each value.
  template <class Field, class Value = Field>
  Option& add_choice(std::string name, Field& field,
                     std::vector<std::pair<std::string, Value>> values, std::string help) {
    Option& option = add_custom(std::move(name), std::move(help), {}, nullptr);
    for (const auto& [word, value] : values) {
      option.choices.push_back(word);
      if (field == value) option.default_text = word;
    }
    option.set = [&field, values](const Option& self, std::string_view text) {
      field = values[read_choice(self, text)].second;
    };
    return option;
  }

  /// For any other type. `parse` stores the value, or throws UsageError("expected ...").
  Option& add_custom(std::string name, std::string help, std::string default_text,
                     std::function<void(std::string_view)> parse);

  /// Lists the fields of a struct that the table owns, for help and for checking values.
  template <class Options>
  void add_defaults() {
    const auto defaults = std::make_shared<Options>();
    owned_.push_back(defaults);
    describe(*defaults, *this);
  }

  /// Throws UsageError if no option has this name, or none of those takes this value.
  void set(std::string_view name, std::string_view value);

  /// Whether an option had this name and took this value.
  bool try_set(std::string_view name, std::string_view value);

  /// The first option of this name, if any.
  [[nodiscard]] const Option* find(std::string_view name) const;

  [[nodiscard]] const std::deque<Option>& options() const { return options_; }

 private:
  template <class T>
  struct Unwrapped {
    using Type = T;
  };
  template <class T>
  struct Unwrapped<std::optional<T>> {
    using Type = T;
  };

  template <class Field>
  static void read(const Option& option, std::string_view text, Field& field) {
    using Value = typename Unwrapped<Field>::Type;
    using Limits = std::numeric_limits<Value>;
    if constexpr (std::is_same_v<Value, bool>) {
      field = read_bool(text);
    } else if constexpr (std::is_integral_v<Value>) {
      field = static_cast<Value>(read_whole(option, text, static_cast<double>(Limits::min()),
                                            static_cast<double>(Limits::max())));
    } else if constexpr (std::is_floating_point_v<Value>) {
      field = static_cast<Value>(read_real(option, text));
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
      field = read_list(text);
    } else {
      field = Value(text);
    }
  }

  template <class Field>
  static std::string show(const Field& field) {
    if constexpr (!std::is_same_v<Field, typename Unwrapped<Field>::Type>) {
      return field ? show(*field) : std::string();
    } else if constexpr (std::is_same_v<Field, bool>) {
      return field ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<Field>) {
      return show_number(static_cast<double>(field));
    } else if constexpr (std::is_same_v<Field, std::vector<std::string>>) {
      return show_list(field);
    } else {
      return field;
    }
  }

  static bool read_bool(std::string_view text);
  static double read_real(const Option& option, std::string_view text);
  static std::int64_t read_whole(const Option& option, std::string_view text, double least,
                                 double most);
  static std::size_t read_choice(const Option& option, std::string_view text);
  static std::vector<std::string> read_list(std::string_view text);
  static std::string show_number(double value);
  static std::string show_list(const std::vector<std::string>& values);

  std::deque<Option> options_;
  std::vector<std::shared_ptr<void>> owned_;
};

/// An option's name however it was typed: "Max-Beam-Error" is "max_beam_error".
std::string option_name(std::string_view typed);

}  // namespace navmend
