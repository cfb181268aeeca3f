#pragma once

#include <cstdint>

#include "navmend/core/time.hpp"

namespace navmend {

inline constexpr Duration kDay = std::chrono::hours(24);

/// A day of the Gregorian calendar.
struct Date {
  int year = 1970;
  int month = 1;
  int day = 1;
};

constexpr bool is_leap_year(int year) noexcept {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/// Requires a month from 1 to 12.
constexpr int days_in_month(int year, int month) noexcept {
  constexpr std::uint8_t kDays[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return kDays[month - 1] + (month == 2 && is_leap_year(year) ? 1 : 0);
}

/// Whether the day exists, in a year whose times can be subtracted from each other.
constexpr bool is_valid(Date date) noexcept {
  return date.year >= 1825 && date.year <= 2114 && date.month >= 1 && date.month <= 12 &&
         date.day >= 1 && date.day <= days_in_month(date.year, date.month);
}

/// Days since 1970-01-01. Requires a positive year and a month from 1 to 12.
constexpr std::int32_t day_number(Date date) noexcept {
  constexpr int kDaysFromYear1To1970 = 719'162;
  const int years = date.year - 1;
  int days = years * 365 + years / 4 - years / 100 + years / 400 + date.day - 1;
  for (int month = 1; month < date.month; ++month) days += days_in_month(date.year, month);
  return days - kDaysFromYear1To1970;
}

/// The inverse of day_number().
constexpr Date date_of_day(std::int32_t number) noexcept {
  Date date{1970 + number / 365 + 1, 1, 1};
  while (day_number(date) > number) --date.year;
  date.day += number - day_number(date);
  while (date.day > days_in_month(date.year, date.month)) {
    date.day -= days_in_month(date.year, date.month++);
  }
  return date;
}

/// A time as the UTC day that it lies in, and the time since that day began.
struct DayAndTime {
  std::int32_t day = 0;
  Duration of_day{};
};

constexpr DayAndTime split_day(Time time) noexcept {
  const Duration rest = time.time_since_epoch() % kDay;
  const auto day = static_cast<std::int32_t>(time.time_since_epoch() / kDay);
  return rest < Duration{} ? DayAndTime{day - 1, rest + kDay} : DayAndTime{day, rest};
}

}  // namespace navmend
