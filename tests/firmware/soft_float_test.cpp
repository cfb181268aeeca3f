#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>

#include "soft_float/arithmetic.hpp"

namespace navmend::firmware::soft_float {
namespace {

float value_of(Bits bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

Bits bits_of(float value) {
  Bits bits = kInfinity | 1;  // For every NaN.
  if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

Bits fpu_sum(Bits x, Bits y) { return bits_of(value_of(x) + value_of(y)); }
Bits fpu_product(Bits x, Bits y) { return bits_of(value_of(x) * value_of(y)); }
Bits fpu_quotient(Bits x, Bits y) { return bits_of(value_of(x) / value_of(y)); }
Bits fpu_root(Bits x) { return bits_of(std::sqrt(value_of(x))); }

int fpu_order(Bits x, Bits y) {
  if (std::isunordered(value_of(x), value_of(y))) return 2;
  return value_of(x) == value_of(y) ? 0 : (value_of(x) < value_of(y) ? -1 : 1);
}

/// Favours ties, carries, cancellation and the ends of the range.
Bits awkward(std::mt19937& random) {
  constexpr Bits kExponents[] = {0,   1,   2,   63,  101, 102, 103, 126,
                                 127, 127, 128, 191, 253, 254, 255};
  const Bits biased = random() % 2 == 0 ? kExponents[random() % 15] : random() % 256;
  Bits fraction = random() >> random() % 32;
  fraction <<= random() % 2 == 0 ? 0 : random() % 24;
  if (random() % 4 == 0) fraction = ~fraction;
  return (random() & kSign) | biased << 23 | (fraction & 0x7FFFFF);
}

TEST(SoftFloat, GivesTheBitsOfAnFpu) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300'000; ++trial) {
    const Bits x = awkward(random);
    const Bits y = awkward(random);
    ASSERT_EQ(add(x, y, fpu_sum), fpu_sum(x, y)) << x << " " << y;
    ASSERT_EQ(multiply(x, y, fpu_product), fpu_product(x, y)) << x << " " << y;
    ASSERT_EQ(divide(x, y, fpu_quotient), fpu_quotient(x, y)) << x << " " << y;
    ASSERT_EQ(square_root(x, fpu_root), fpu_root(x)) << x;
    ASSERT_EQ(compare(x, y, 2), fpu_order(x, y)) << x << " " << y;
  }
}

TEST(SoftFloat, TakesOrdinaryRootsItself) {
  const auto refuse = [](Bits) { return Bits{0}; };
  int wrong = 0;
  for (Bits x = bits_of(1); x < bits_of(4); x += 13) wrong += square_root(x, refuse) != fpu_root(x);
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace navmend::firmware::soft_float
