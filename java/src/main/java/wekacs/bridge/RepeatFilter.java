package wekacs.bridge;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.Set;

/** Lets each line through once. Weka repeats a warning for every fit, or for every row. */
public final class RepeatFilter extends OutputStream {
  /** Debugging output can have any number of different lines. */
  private static final int MOST_REMEMBERED = 10_000;

  private final PrintStream target;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Set<String> shown = new HashSet<>();
  private boolean isRepeat;

  private RepeatFilter(PrintStream target) {
    this.target = target;
  }

  /** Puts the filter in front of standard error. */
  public static void install() {
    System.setErr(new PrintStream(new RepeatFilter(System.err)));
  }

  @Override
  public synchronized void write(int next) {
    line.write(next);
    if (next != '\n') {
      return;
    }
    String text = line.toString();
    line.reset();
    // A blank or indented line, as in a stack trace, belongs to the one above it.
    if (!Character.isWhitespace(text.charAt(0))) {
      isRepeat = shown.size() < MOST_REMEMBERED ? !shown.add(text) : shown.contains(text);
    }
    if (!isRepeat) {
      target.print(text);
      target.flush();
    }
  }
}
