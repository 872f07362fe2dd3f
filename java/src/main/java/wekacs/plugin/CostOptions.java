package wekacs.plugin;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.CostMatrix;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;

/** Costs as the user gives them to a classifier or a filter: a ratio and a label, or a matrix. */
public final class CostOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  static final String RATIO_TIP =
      "What a missed positive costs; every other error costs 1. Leave at 1 with a cost matrix.";
  static final String POSITIVE_TIP =
      "The class label that the cost ratio applies to. If empty, with two classes: a label that"
          + " plainly says so (such as true, yes, fp or buggy), else the rarer one.";
  static final String MATRIX_TIP =
      "Costs with a row for each actual class and a column for each predicted class, in header"
          + " order. Leave at 1 x 1 to use the cost ratio.";
  public static final String BALANCE_TIP =
      "Divide each class's costs by that class's weight in the training data.";

  double ratio = 1;
  String positive = "";

  /** Weka's editor cannot show null, so 1 x 1 stands for none, as in CostSensitiveClassifier. */
  CostMatrix matrix = new CostMatrix(1);

  private final boolean alwaysBalanced;
  private boolean balance;

  /** A technique that always balances has no option for it. */
  CostOptions(boolean alwaysBalanced) {
    this.alwaysBalanced = alwaysBalanced;
  }

  public boolean getBalance() {
    return balance;
  }

  public void setBalance(boolean balance) {
    this.balance = balance;
  }

  List<Option> list() {
    List<Option> options =
        new ArrayList<>(
            Arrays.asList(
                new Option(
                    "\t" + RATIO_TIP + "\n\t(default 1)", "cost-ratio", 1, "-cost-ratio <num>"),
                new Option("\t" + POSITIVE_TIP, "positive", 1, "-positive <label>"),
                new Option(
                    "\tInstead of a ratio: a row for each actual class and a column for each\n"
                        + "\tpredicted class, in header order, such as \"[0 1; 10 0]\".",
                    "cost-matrix",
                    1,
                    "-cost-matrix <matrix>"),
                new Option("\tRead the cost matrix from a .cost file.", "C", 1, "-C <file>")));
    if (!alwaysBalanced) {
      options.add(new Option("\t" + BALANCE_TIP, "balance", 0, "-balance"));
    }
    return options;
  }

  void set(String[] options) throws Exception {
    // First, in case the label looks like one of the other options.
    positive = Utils.getOption("positive", options);
    String ratioText = Utils.getOption("cost-ratio", options);
    String inline = Utils.getOption("cost-matrix", options);
    String file = Utils.getOption('C', options);
    if (!inline.isEmpty() && !file.isEmpty()) {
      throw new IllegalArgumentException("Give either -cost-matrix or -C, not both.");
    }
    ratio = ratioText.isEmpty() ? 1 : Numbers.parse("The cost ratio", ratioText);
    matrix = !file.isEmpty() ? read(file) : !inline.isEmpty() ? parse(inline) : new CostMatrix(1);
    balance = !alwaysBalanced && Utils.getFlag("balance", options);
    check();
  }

  List<String> get() {
    List<String> options = new ArrayList<>();
    if (!hasMatrix() || ratio != 1) {
      options.addAll(Arrays.asList("-cost-ratio", Double.toString(ratio)));
    }
    if (!positive.isEmpty()) {
      options.addAll(Arrays.asList("-positive", positive));
    }
    if (hasMatrix()) {
      options.addAll(Arrays.asList("-cost-matrix", matrix.toMatlab()));
    }
    if (balance) {
      options.add("-balance");
    }
    return options;
  }

  /** The costs to train with. Every row of the data must have a class. */
  Costs resolve(Instances data) {
    check();
    Costs costs = new Costs(hasMatrix() ? cellsFor(data.classAttribute()) : ratioCells(data));
    if (balance || alwaysBalanced) {
      costs = costs.balanced(data);
    }
    checkSomethingCounts(data, costs.classCosts());
    return costs;
  }

  private boolean hasMatrix() {
    return matrix.size() > 1;
  }

  private void check() {
    if (!(ratio > 0) || Double.isInfinite(ratio)) {
      throw new IllegalArgumentException(
          "The cost ratio must be finite and above 0, not " + ratio + ".");
    }
    if (hasMatrix()) {
      if (ratio != 1) {
        throw new IllegalArgumentException("Give either a cost ratio or a cost matrix, not both.");
      }
      cells();
    }
  }

  private static void checkSomethingCounts(Instances data, double[] classCosts) {
    double total = 0;
    for (Instance row : data) {
      if (!(row.weight() >= 0) || Double.isInfinite(row.weight())) {
        throw new IllegalArgumentException(
            "Instance weights must be finite and not negative, not " + row.weight() + ".");
      }
      total += row.weight() * classCosts[(int) row.classValue()];
    }
    if (!data.isEmpty() && total == 0) {
      throw new IllegalArgumentException(
          "No error on the training data costs anything: the weights or the costs are all zero.");
    }
  }

  private double[][] ratioCells(Instances data) {
    int classes = data.numClasses();
    boolean needsLabel = ratio != 1 || !positive.isEmpty();
    int positiveClass = needsLabel ? PositiveClass.of(data, positive) : -1;
    double[][] cells = new double[classes][classes];
    for (int actual = 0; actual < classes; actual++) {
      Arrays.fill(cells[actual], actual == positiveClass ? ratio : 1);
      cells[actual][actual] = 0;
    }
    return cells;
  }

  private double[][] cellsFor(Attribute classes) {
    int size = matrix.size();
    if (size != classes.numValues()) {
      throw new IllegalArgumentException(
          String.format(
              "The cost matrix is %d x %d, but there are %d classes.",
              size, size, classes.numValues()));
    }
    return cells();
  }

  private double[][] cells() {
    double[][] cells = new double[matrix.size()][matrix.size()];
    for (int actual = 0; actual < cells.length; actual++) {
      for (int predicted = 0; predicted < cells.length; predicted++) {
        double cost = Numbers.parse("A cost", String.valueOf(matrix.getCell(actual, predicted)));
        if (!(cost >= 0) || Double.isInfinite(cost)) {
          throw new IllegalArgumentException(
              "A cost must be finite and not negative, not " + cost + ".");
        }
        cells[actual][predicted] = cost;
      }
    }
    return cells;
  }

  /** Weka's own parser would quietly fill a short row with ones. */
  private static CostMatrix parse(String text) {
    String[] rows = text.trim().replaceAll("^\\[|;?\\s*\\]$", "").split(";");
    CostMatrix result = new CostMatrix(rows.length);
    for (int actual = 0; actual < rows.length; actual++) {
      String[] cells = rows[actual].trim().split("[\\s,]+");
      if (rows.length < 2 || cells.length != rows.length) {
        throw new IllegalArgumentException(
            "The cost matrix must be square, such as \"[0 1; 10 0]\", not \"" + text + "\".");
      }
      for (int predicted = 0; predicted < cells.length; predicted++) {
        result.setElement(actual, predicted, Numbers.parse("A cost", cells[predicted]));
      }
    }
    return result;
  }

  private static CostMatrix read(String file) throws IOException {
    // Latin-1 accepts any bytes that a comment may hold.
    try (BufferedReader in =
        Files.newBufferedReader(Paths.get(file), StandardCharsets.ISO_8859_1)) {
      return parse(new CostMatrix(in).toMatlab());
    } catch (Exception e) {
      throw new IOException("Cannot read a cost matrix from " + file + ": " + e, e);
    }
  }
}
