package wekacs.bridge;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import weka.core.WekaPackageManager;

/** Runs a class's main method after the packages of a Weka home are loaded. */
public final class WithPackages {
  private WithPackages() {}

  /** Unlike weka.Run, this takes any class with a main method, such as Experiment. */
  public static void main(String[] words) throws Throwable {
    // Weka prints a trace for a package that it skips. These lines tell that from a failed run.
    System.err.println("wekacs: loading packages");
    WekaPackageManager.loadPackages(false, true, false);
    System.err.println("wekacs: loaded packages");
    runMain(words);
  }

  /** The first word is a class, and the rest are its arguments. */
  static void runMain(String[] words) throws Throwable {
    Object arguments = Arrays.copyOfRange(words, 1, words.length);
    try {
      Class.forName(words[0]).getMethod("main", String[].class).invoke(null, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }
}
