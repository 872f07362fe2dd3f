package wekacs.trees;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * A table in which every value is replaced by its bin.
 *
 * <p>Each predictor owns a run of bin numbers: one for each distinct or declared value, ascending,
 * and then one for "missing". The runs do not overlap, so one array can hold the histograms of all
 * predictors. A numeric run shares no word of a 64-bit bitmap with any other run.
 *
 * <p>Rows with the same values are stored once, as one <i>pattern</i>.
 */
final class Bins {
  /** Lets a model recognise these bins without keeping them alive. */
  final Object identity = new Object();

  final int predictors;
  final boolean[] nominal;
  final int[] firstBin;
  final int[] missingBin;
  final boolean[] hasMissing;

  /** Whether no value at all is missing. */
  final boolean complete;

  /** The value that each numeric bin stands for. */
  final double[] value;

  final int[] patternOfRow;
  final int patterns;

  /** The bin of a pattern and a predictor, at {@code pattern * predictors + predictor}. */
  final BinArray cells;

  /** The same by predictor and then pattern, for passes that read one predictor. */
  final BinArray[] byPredictor;

  Bins(Instances header, double[][] columns, int rows) {
    predictors = columns.length;
    nominal = new boolean[predictors];
    firstBin = new int[predictors];
    missingBin = new int[predictors];
    hasMissing = new boolean[predictors];
    value = layOut(header, columns);

    int[] allCells = new int[rows * predictors];
    boolean anyMissing = false;
    for (int predictor = 0; predictor < predictors; predictor++) {
      for (int row = 0; row < rows; row++) {
        allCells[row * predictors + predictor] = binOf(predictor, columns[predictor][row]);
        hasMissing[predictor] |= Double.isNaN(columns[predictor][row]);
      }
      anyMissing |= hasMissing[predictor];
    }
    complete = !anyMissing;
    patternOfRow = new int[rows];
    patterns = mergeEqualRows(allCells);
    cells = new BinArray(patterns * predictors, size());
    byPredictor = new BinArray[predictors];
    for (int predictor = 0; predictor < predictors; predictor++) {
      byPredictor[predictor] = new BinArray(patterns, size());
      for (int pattern = 0; pattern < patterns; pattern++) {
        int cell = pattern * predictors + predictor;
        cells.set(cell, allCells[cell]);
        byPredictor[predictor].set(pattern, allCells[cell]);
      }
    }
  }

  /** Gives each predictor its run and returns the values of all bins. */
  private double[] layOut(Instances header, double[][] columns) {
    double[][] distinct = new double[predictors][];
    int next = 0;
    for (int predictor = 0; predictor < predictors; predictor++) {
      Attribute attribute = ColumnStore.attribute(header, predictor);
      nominal[predictor] = attribute.isNominal();
      distinct[predictor] =
          nominal[predictor] ? new double[attribute.numValues()] : distinct(columns[predictor]);
      firstBin[predictor] = nominal[predictor] ? next : wholeWords(next);
      missingBin[predictor] = firstBin[predictor] + distinct[predictor].length;
      next = nominal[predictor] ? missingBin[predictor] + 1 : wholeWords(missingBin[predictor] + 1);
    }
    double[] values = new double[wholeWords(next)];
    for (int predictor = 0; predictor < predictors; predictor++) {
      double[] run = distinct[predictor];
      System.arraycopy(run, 0, values, firstBin[predictor], run.length);
    }
    return values;
  }

  private static int wholeWords(int bits) {
    return (bits + Long.SIZE - 1) / Long.SIZE * Long.SIZE;
  }

  private static double[] distinct(double[] column) {
    double[] sorted = column.clone();
    Arrays.sort(sorted);
    int count = 0;
    for (double number : sorted) {
      if (!Double.isNaN(number) && (count == 0 || number > sorted[count - 1])) {
        sorted[count++] = number;
      }
    }
    return Arrays.copyOf(sorted, count);
  }

  private int binOf(int predictor, double number) {
    if (Double.isNaN(number)) {
      return missingBin[predictor];
    }
    return nominal[predictor]
        ? firstBin[predictor] + (int) number
        : lastBinBelow(predictor, number) + 1;
  }

  /** Moves the distinct rows to the front, fills {@link #patternOfRow} and returns their number. */
  private int mergeEqualRows(int[] allCells) {
    Map<IntBuffer, Integer> seen = new HashMap<>();
    for (int row = 0; row < patternOfRow.length; row++) {
      int next = seen.size();
      System.arraycopy(allCells, row * predictors, allCells, next * predictors, predictors);
      Integer known =
          seen.putIfAbsent(IntBuffer.wrap(allCells, next * predictors, predictors), next);
      patternOfRow[row] = known == null ? next : known;
    }
    return seen.size();
  }

  /** The number of bins, used or not; a multiple of 64. */
  int size() {
    return value.length;
  }

  int branches(int predictor) {
    return nominal[predictor] ? missingBin[predictor] - firstBin[predictor] : 2;
  }

  /** Returns a numeric predictor's last bin below {@code limit}, or the one before its first. */
  int lastBinBelow(int predictor, double limit) {
    return lastBinBelow(limit, firstBin[predictor] - 1, missingBin[predictor]);
  }

  /** The same, given that bin {@code below} is below the limit and {@code above} is not. */
  int lastBinBelow(double limit, int below, int above) {
    while (above - below > 1) {
      int middle = (below + above) >>> 1;
      if (value[middle] < limit) {
        below = middle;
      } else {
        above = middle;
      }
    }
    return below;
  }
}
