// ---- Exact arithmetic. A decimal is held as an integer, a string counts as its length, and a
// condition is 0 or 1.

const size_t kMaxBits = 4096;

struct Value {
  enum State {
    kSmall,      // It is in `number`.
    kWide,       // It is in `wide`, since a step towards it outgrew 128 bits.
    kUndefined,  // It divides by zero or outgrows kMaxBits. A comparison with it is false.
    kMissing,    // It is out of range, or in a branch not taken. A comparison with it is skipped.
  };
  Int number = 0;
  State state = kSmall;
  std::string_view text;
  Wide wide;

  Value(Int n) : number(n) {}
  explicit Value(const Wide& n) : state(n.Bits() > kMaxBits ? kUndefined : kWide), wide(n) {}
  static Value Without(State why) {
    Value value(0);
    value.state = why;
    return value;
  }
  bool Small() const { return state == kSmall; }
  bool Is(Int n) const { return state == kSmall && number == n; }
  bool IsZero() const { return Is(0) || (state == kWide && !wide.Bits()); }
  Wide Widened() const { return Small() ? Wide(number) : wide; }
};
typedef const Value& Operand;
typedef Value (*Formula)();

Value Missing() { return Value::Without(Value::kMissing); }
Value Undefined() { return Value::Without(Value::kUndefined); }
bool Present(Operand a) { return a.state != Value::kMissing; }
Value::State Worse(Operand a, Operand b) { return std::max(a.state, b.state); }
bool BothSmall(Operand a, Operand b) { return a.Small() && b.Small(); }
bool Lacking(Operand a, Operand b) { return Worse(a, b) > Value::kWide; }
Value Lack(Operand a, Operand b) { return Present(a) && Present(b) ? Undefined() : Missing(); }

// Makes a constant that is too long for a literal.
Value Integer(std::string_view digits) {
  Int n = 0, sign = digits[0] == '-' ? -1 : 1;
  for (char c : digits.substr(sign < 0)) n = n * 10 + sign * (c - '0');
  return n;
}

Value Text(std::string_view text) {
  Value value(Int(text.size()));
  value.text = text;
  return value;
}

Value operator+(Operand a, Operand b) {
  Int n;
  if (BothSmall(a, b) && !__builtin_add_overflow(a.number, b.number, &n)) return n;
  return Lacking(a, b) ? Lack(a, b) : Value(Sum(a.Widened(), b.Widened()));
}

Value operator-(Operand a, Operand b) {
  Int n;
  if (BothSmall(a, b) && !__builtin_sub_overflow(a.number, b.number, &n)) return n;
  return Lacking(a, b) ? Lack(a, b) : Value(Difference(a.Widened(), b.Widened()));
}

Value operator*(Operand a, Operand b) {
  Int n;
  if (BothSmall(a, b) && !__builtin_mul_overflow(a.number, b.number, &n)) return n;
  return Lacking(a, b) ? Lack(a, b) : Value(Product(a.Widened(), b.Widened()));
}

// Division rounds down, so a remainder has the sign of the divisor.
std::pair<Value, Value> Divide(Operand a, Operand b) {
  if (Lacking(a, b) || b.IsZero()) return {Lack(a, b), Lack(a, b)};
  if (BothSmall(a, b) && !(a.Is(kMinInt) && b.Is(-1))) {
    Int quotient = a.number / b.number, rest = a.number % b.number;
    if (rest && (rest < 0) != (b.number < 0)) quotient--, rest += b.number;
    return {Value(quotient), Value(rest)};
  }
  std::pair<Wide, Wide> parts = Divide(a.Widened(), b.Widened());
  return {Value(parts.first), Value(parts.second)};
}
Value operator/(Operand a, Operand b) { return Divide(a, b).first; }
Value operator%(Operand a, Operand b) { return Divide(a, b).second; }

int Order(Operand a, Operand b) {
  if (BothSmall(a, b)) return (a.number > b.number) - (a.number < b.number);
  Wide gap = Difference(a.Widened(), b.Widened());
  return gap.negative ? -1 : gap.Bits() > 0;
}

Value Compared(Operand a, Operand b, bool holds) {
  return Present(a) && Present(b) ? Value(holds && !Lacking(a, b)) : Missing();
}
Value operator<=(Operand a, Operand b) { return Compared(a, b, Order(a, b) <= 0); }
Value operator==(Operand a, Operand b) { return Compared(a, b, Order(a, b) == 0); }
Value operator!=(Operand a, Operand b) { return Compared(a, b, Order(a, b) != 0); }
Value operator&&(Operand a, Operand b) { return a.Is(0) || b.Is(0) ? Value(0) : a.Small() ? b : a; }
Value operator||(Operand a, Operand b) { return a.Is(1) || b.Is(1) ? Value(1) : a.Small() ? b : a; }

Value Either(Operand a, Operand b, bool first) {
  if (Lacking(a, b)) return Lack(a, b);
  return BothSmall(a, b) ? Value((first ? a : b).number) : Value((first ? a : b).Widened());
}
Value Min(Operand a, Operand b) { return Either(a, b, Order(a, b) < 0); }
Value Max(Operand a, Operand b) { return Either(a, b, Order(a, b) > 0); }
Value Abs(Operand a) { return Max(a, 0 - a); }

Value Gcd(Value a, Value b) {
  if (Lacking(a, b)) return Lack(a, b);
  while (!b.IsZero()) a = a % b, std::swap(a, b);
  return Abs(a + b);
}

Value Power(Value base, Operand exponent) {
  if (Lacking(base, exponent)) return Lack(base, exponent);
  Wide times = exponent.Widened();
  bool unit = BothSmall(base, exponent) && -1 <= base.number && base.number <= 1;
  if (times.negative || (times.Bits() > 32 && !unit)) return Undefined();
  Value result = BothSmall(base, exponent) ? Value(1) : Value(Wide(1));
  for (size_t bit = times.Bits(); bit--;) {
    result = result * result;
    if (times.digits[bit / 32] >> bit % 32 & 1) result = result * base;
  }
  return result;
}

Value Same(Operand a, Operand b) { return Compared(a, b, a.text == b.text); }
Value Differ(Operand a, Operand b) { return Compared(a, b, a.text != b.text); }

// Positions count from 1.
bool IsPosition(Operand at, size_t count) { return at.Small() && 1 <= at.number && at.number <= Int(count); }

Value Char(Operand s, Operand at) {
  return IsPosition(at, s.text.size()) ? Value(uint8_t(s.text[size_t(at.number) - 1])) : Missing();
}

Value CountLetters(Operand s, std::string_view letters) {
  Int count = 0;
  for (char c : s.text) count += letters.find(c) != letters.npos;
  return Present(s) ? Value(count) : Missing();
}
