package wekacs.trees;

/** A quick x ln x, good enough to rule out splits: a table of tangents, 128 for each doubling. */
final class RoughEntropy {
  /** The largest argument. */
  static final double MAX = 0x1p24;

  /** The result is within {@code RELATIVE_ERROR * x + ABSOLUTE_ERROR} of J48's term. */
  static final double RELATIVE_ERROR = 8e-6;

  static final double ABSOLUTE_ERROR = 3e-5;

  /** Added to every argument, so that zero needs no special case. */
  private static final double SMALLEST = 0x1p-20;

  private static final int SHIFT = 52 - 7;
  private static final int FIRST = index(SMALLEST);

  /** Slope and intercept, in turn. */
  private static final double[] TANGENTS = new double[2 * (index(2 * MAX) - FIRST)];

  static {
    for (int i = 0; i < TANGENTS.length / 2; i++) {
      double middle = Double.longBitsToDouble((2L * (FIRST + i) + 1) << (SHIFT - 1));
      TANGENTS[2 * i] = Math.log(middle) + 1;
      TANGENTS[2 * i + 1] = -middle;
    }
  }

  private RoughEntropy() {}

  private static int index(double x) {
    return (int) (Double.doubleToRawLongBits(x) >>> SHIFT);
  }

  /** The argument must not be negative. */
  static double term(double x) {
    int i = 2 * (index(x + SMALLEST) - FIRST);
    return TANGENTS[i] * x + TANGENTS[i + 1];
  }
}
