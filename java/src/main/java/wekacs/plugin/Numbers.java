package wekacs.plugin;

import java.math.BigDecimal;
import java.math.MathContext;
import weka.core.Utils;

/** Numbers in options and in the text of models. */
public final class Numbers {
  private static final MathContext SHOWN = new MathContext(6);

  private Numbers() {}

  /** Significant digits rather than decimals, since balanced costs are tiny. */
  static String rounded(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    return new BigDecimal(value, SHOWN).stripTrailingZeros().toPlainString();
  }

  static double parse(String what, String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(what + " must be a number, not '" + text + "'.");
    }
  }

  /** Takes a whole-number option out of the list. */
  public static int option(String flag, String[] options, int fallback) throws Exception {
    String text = Utils.getOption(flag, options);
    try {
      return text.isEmpty() ? fallback : Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "-" + flag + " must be a whole number, not '" + text + "'.");
    }
  }
}
