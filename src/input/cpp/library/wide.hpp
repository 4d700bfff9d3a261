// ---- Integers of any size, for intermediate results that outgrow 128 bits.

__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Unsigned;
const Int kMaxInt = Int(~Unsigned(0) >> 1), kMinInt = -kMaxInt - 1;

struct Wide {
  bool negative = false;
  std::vector<uint32_t> digits;  // In base 2^32, the lowest first.

  Wide() {}
  explicit Wide(Int n) : negative(n < 0) {
    for (Unsigned rest = n < 0 ? -Unsigned(n) : n; rest; rest >>= 32) digits.push_back(uint32_t(rest));
  }
  uint32_t Digit(size_t at) const { return at < digits.size() ? digits[at] : 0; }
  size_t Bits() const { return digits.empty() ? 0 : 32 * digits.size() - __builtin_clz(digits.back()); }
  Wide Signed(bool minus) const {
    Wide result = *this;
    while (!result.digits.empty() && !result.digits.back()) result.digits.pop_back();
    result.negative = minus && !result.digits.empty();
    return result;
  }
};

int CompareSizes(const Wide& a, const Wide& b) {
  for (size_t at = std::max(a.digits.size(), b.digits.size()); at--;)
    if (a.Digit(at) != b.Digit(at)) return a.Digit(at) < b.Digit(at) ? -1 : 1;
  return 0;
}

// Adds the size of `b`, times a sign, to that of `a`. The result must not be negative.
void AddSize(Wide& a, const Wide& b, int sign) {
  a.digits.resize(std::max(a.digits.size(), b.digits.size()));
  int64_t carry = 0;
  for (size_t at = 0; at < a.digits.size(); at++, carry >>= 32)
    a.digits[at] = uint32_t(carry += a.digits[at] + sign * int64_t(b.Digit(at)));
  if (carry) a.digits.push_back(1);
}

Wide Sum(Wide a, Wide b) {
  if (CompareSizes(a, b) < 0) std::swap(a, b);
  AddSize(a, b, a.negative == b.negative ? 1 : -1);
  return a.Signed(a.negative);
}

Wide Difference(const Wide& a, const Wide& b) { return Sum(a, b.Signed(!b.negative)); }

Wide Product(const Wide& a, const Wide& b) {
  Wide result;
  result.digits.resize(a.digits.size() + b.digits.size());
  for (size_t i = 0; i < a.digits.size(); i++) {
    uint64_t carry = 0;
    for (size_t j = 0; j <= b.digits.size(); j++, carry >>= 32)
      result.digits[i + j] = uint32_t(carry += result.digits[i + j] + uint64_t(a.digits[i]) * b.Digit(j));
  }
  return result.Signed(a.negative != b.negative);
}

// Returns the quotient, rounded down, and the remainder.
std::pair<Wide, Wide> Divide(const Wide& a, const Wide& b) {
  Wide quotient, rest, one(1);
  quotient.digits.resize(a.digits.size());
  for (size_t bit = a.Bits(); bit--;) {
    AddSize(rest, rest, 1);
    if (a.digits[bit / 32] >> bit % 32 & 1) AddSize(rest, one, 1);
    if (CompareSizes(rest, b) < 0) continue;
    AddSize(rest, b, -1);
    quotient.digits[bit / 32] |= 1u << bit % 32;
  }
  quotient = quotient.Signed(a.negative != b.negative);
  rest = rest.Signed(a.negative);
  if (rest.Bits() && a.negative != b.negative) return {Difference(quotient, one), Sum(rest, b)};
  return {quotient, rest};
}
