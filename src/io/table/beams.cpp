#include "io/table/beams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/number_text.hpp"

namespace navmend::io::text {
namespace {

constexpr BeamAngles kPaperAngles = {0, 359.5};

/// In the order of the sweep: as they stand, across the seam too, or else sorted.
std::vector<NumberedColumn> in_sweep_order(const std::vector<NumberedColumn>& columns, bool wraps) {
  std::vector<NumberedColumn> sweep = columns;
  for (std::size_t i = 1; wraps && i < sweep.size(); ++i) {
    const double step_deg = columns[i].number - columns[i - 1].number;
    sweep[i].number = sweep[i - 1].number + std::remainder(step_deg, 360.0);
  }
  const auto rises = [](const auto& a, const auto& b) { return a.number < b.number; };
  if (std::is_sorted(sweep.begin(), sweep.end(), rises) ||
      std::is_sorted(sweep.rbegin(), sweep.rend(), rises)) {
    return sweep;
  }
  sweep = columns;
  std::sort(sweep.begin(), sweep.end(), rises);
  return sweep;
}

/// Gives each column the beam at its number, on an even grid. The fan is in the header's numbers.
TableBeams on_even_grid(const std::vector<NumberedColumn>& sweep, const Place& place) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < sweep.size(); ++i)
    steps.push_back(sweep[i].number - sweep[i - 1].number);
  std::vector<double> sorted = steps;
  std::sort(sorted.begin(), sorted.end(),
            [](double a, double b) { return std::abs(a) < std::abs(b); });
  if (sorted[0] == 0) throw InputError(place, "two beams are headed by the same number");
  const double usual_step = sorted[(sorted.size() - 1) / 2];

  TableBeams beams;
  beams.ranges.push_back({sweep[0].index, 0});
  double beam = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    beam += std::max(std::round(steps[i] / usual_step), 1.0);
    if (!(beam < kMaxBeams)) {
      throw InputError(place, fmt::format("a scan has more than the {} beams allowed", kMaxBeams));
    }
    beams.ranges.push_back({sweep[i + 1].index, static_cast<std::size_t>(beam)});
  }
  beams.fan = {beams.ranges.back().beam + 1, sweep[0].number,
               (sweep.back().number - sweep[0].number) / beam};
  for (std::size_t i = 0; i < sweep.size(); ++i) {
    if (!(std::abs(beams.fan.angle_rad(beams.ranges[i].beam) - sweep[i].number) <=
          std::abs(beams.fan.step_rad) / 3)) {
      throw InputError(place,
                       fmt::format("the beam at {:g} degrees is off the even spacing of the others",
                                   sweep[i].number));
    }
  }
  return beams;
}

/// The fan in radians, from the one in the header's own numbers.
BeamFan true_fan(const BeamFan& numbered, const Columns& columns, const ReadOptions& options,
                 const Place& place) {
  const BeamAngles ends{numbered.first_rad, numbered.angle_rad(numbered.count - 1)};
  const double span = std::abs(ends.last_deg - ends.first_deg);
  if (options.beam_angles) return fan_between(*options.beam_angles, numbered.count);
  if (rows_give_angles(columns, options)) return numbered;

  const bool may_count = numbered.step_rad == 1 && (ends.first_deg == 0 || ends.first_deg == 1);
  if (may_count && (columns.ranges_are_counted || columns[Field::kRanges] || span > 360)) {
    if (numbered.count == kPaperBeams) return fan_between(kPaperAngles, kPaperBeams);
    throw InputError(place, fmt::format("nothing says where its {} beams point", numbered.count),
                     "pass the first and the last beam's angle, as in --beam-angles=-135:135");
  }
  if (span < 6.3 && numbered.count > 100 && !options.angle_unit) {
    throw InputError(
        place, fmt::format("the beams span {:.4g}, which looks like radians, not degrees", span),
        "pass --angle-unit rad or --angle-unit deg");
  }
  if (span < 6.3 && options.angle_unit == AngleUnit::kRadians) return numbered;
  if (span > 720 || std::abs(ends.first_deg) > 720) {
    throw InputError(place, "the numbers that head the beams are no angles in degrees",
                     "pass the first and the last beam's angle, as in --beam-angles=-135:135");
  }
  return fan_between(ends, numbered.count);
}

/// The cells, or the list's items, that hold a row's ranges.
Cells range_cells(const HeadRow& row, const TableLayout& layout) {
  if (const Column& list = layout.columns[Field::kRanges])
    return list_items(row[list.index], layout.decimal_mark);
  Cells cells;
  for (const NumberedColumn& column : layout.columns.ranges) cells.push_back(row[column.index]);
  return cells;
}

/// Scanners that see 200 m do not see it in most directions, and do not count whole metres.
void refuse_small_units(const TableLayout& layout, const Input& input) {
  std::size_t near = 0;
  std::size_t far = 0;
  bool all_whole = true;
  for (const HeadRow& row : layout.head) {
    for (const std::string_view cell : range_cells(row, layout)) {
      const double range = parse_cell(cell, layout.decimal_mark).value_or(0);
      if (!std::isfinite(range) || range <= 0) continue;
      all_whole = all_whole && range == std::floor(range);
      near += range < 20 ? 1 : 0;
      far += range > 200 || (all_whole && range > 90) ? 1 : 0;
    }
  }
  if (far > 20 * near) {
    throw InputError({input.name, layout.head[0].line}, "the ranges are too large for metres",
                     "pass --range-unit mm, cm or m");
  }
}

/// A column headed like "(180)" was meant as a beam, and must not pass as a further column.
void refuse_unreadable_angles(const Columns& columns, const Place& place) {
  for (const int index : columns.further) {
    const std::string& name = columns.names[index];
    if (std::any_of(name.begin(), name.end(), is_digit) &&
        name.find_first_not_of("0123456789.,+-() ") == std::string::npos) {
      throw InputError(place, fmt::format("{} heads a column, and is not a number", excerpt(name)),
                       "head a beam by its angle, as in -12.5");
    }
  }
}

/// Gives each column of bounds the beam whose number it bears.
void find_bounds(const Columns& columns, const Place& place, TableBeams& beams) {
  std::vector<std::size_t> beam_at(columns.names.size());
  for (const BeamColumn& column : beams.ranges) beam_at[column.index] = column.beam;
  std::vector<NumberedColumn> by_number = columns.ranges;
  const auto below = [](const auto& a, const auto& b) { return a.number < b.number; };
  std::sort(by_number.begin(), by_number.end(), below);
  for (const NumberedColumn& bound : columns.bounds) {
    // A spreadsheet may round the numbers that head the ranges, and not the bounds' names.
    const double slack = std::abs(by_number[1].number - by_number[0].number) / 3;
    const auto range = std::lower_bound(by_number.begin(), by_number.end(),
                                        NumberedColumn{0, bound.number - slack}, below);
    if (range == by_number.end() || range->number > bound.number + slack) {
      throw InputError(place,
                       fmt::format("{} belongs to no beam", excerpt(columns.names[bound.index])));
    }
    beams.bounds.push_back({bound.index, beam_at[range->index]});
  }
}

}  // namespace

BeamFan listed_fan(const TableLayout& layout) {
  if (!layout.columns[Field::kRanges]) return {};
  for (const HeadRow& row : layout.head) {
    if (const std::size_t count = range_cells(row, layout).size(); count > 1) return {count, 0, 1};
  }
  return {};
}

BeamFan fan_between(BeamAngles ends, std::size_t count) {
  return {count, radians(ends.first_deg),
          radians(ends.last_deg - ends.first_deg) / static_cast<double>(count - 1)};
}

bool rows_give_angles(const Columns& columns, const ReadOptions& options) {
  return !options.beam_angles && columns[Field::kAngleMin] &&
         (columns[Field::kAngleStep] || columns[Field::kAngleMax]);
}

TableBeams find_beams(const TableLayout& layout, const Input& input) {
  const Columns& columns = layout.columns;
  const Column& list = columns[Field::kRanges];
  const Place place{input.name,
                    layout.header_line > 0 ? layout.header_line : layout.lines_before_rows + 1};
  TableBeams beams;
  if (list) {
    beams.fan = listed_fan(layout);
  } else {
    refuse_unreadable_angles(columns, place);
    beams = on_even_grid(in_sweep_order(columns.ranges, !columns.ranges_are_counted), place);
    find_bounds(columns, place, beams);
  }
  if (beams.fan.count > 0) beams.fan = true_fan(beams.fan, columns, input.options, place);
  beams.unit_m = input.options.range_unit_m.value_or(list.scale);
  if (!input.options.range_unit_m && !list.has_unit) refuse_small_units(layout, input);
  return beams;
}

}  // namespace navmend::io::text
