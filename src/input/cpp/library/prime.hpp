Unsigned TimesModulo(Unsigned a, Unsigned b, Unsigned n) {
  if (n >> 64 == 0) return a * b % n;
  Unsigned product = 0;
  for (; b; b /= 2, a = 2 * a % n)
    if (b % 2) product = (product + a) % n;
  return product;
}

// This is the Miller-Rabin test. Its first 4 bases decide 31 bits, and its first 12 decide 64.
Value Prime(Operand value) {
  static const unsigned bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
  if (!Present(value)) return value;
  if (!value.Small() || value.number < 2) return 0;
  Unsigned n = value.number, odd = n - 1;
  for (unsigned base : bases)
    if (n % base == 0) return n == base;
  int twos = 0, count = n >> 31 == 0 ? 4 : n >> 64 == 0 ? 12 : 20;
  while (odd % 2 == 0) odd /= 2, twos++;
  for (int at = 0; at < count; at++) {
    Unsigned x = 1, square = bases[at];
    for (Unsigned rest = odd; rest; rest /= 2, square = TimesModulo(square, square, n))
      if (rest % 2) x = TimesModulo(x, square, n);
    bool passes = x == 1;
    for (int step = 0; step < twos && !passes; step++, x = TimesModulo(x, x, n)) passes = x == n - 1;
    if (!passes) return 0;
  }
  return 1;
}
