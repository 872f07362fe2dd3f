package wekacs.trees;

import java.util.ArrayList;
import java.util.List;
import wekacs.trees.J48Criterion.Candidate;

/**
 * Finds J48's splits from the weight in each bin, without sorting. Its sums equal Weka's for whole
 * weights, and are otherwise within the criterion's doubt.
 */
final class HistogramSplitFinder implements J48SplitFinder {
  private static final long MOST_CELLS = 1 << 24;

  private final Sample sample;
  private final Bins bins;
  private final int classes;

  /** The weight at {@code bin * classes + class}, and a bitmap of the bins in use. */
  private final double[] histogram;

  private final long[] occupied;
  private final ThresholdScan scan;

  static boolean covers(Sample sample, double totalWeight) {
    return totalWeight <= RoughEntropy.MAX
        && (long) sample.bins.size() * sample.classes <= MOST_CELLS;
  }

  HistogramSplitFinder(Sample sample) {
    this.sample = sample;
    bins = sample.bins;
    classes = sample.classes;
    histogram = new double[bins.size() * classes];
    occupied = new long[bins.size() / Long.SIZE];
    scan = new ThresholdScan(bins, classes);
  }

  @Override
  public List<Candidate> candidates(int[] items, J48Criterion criterion) {
    fill(items);
    List<Candidate> valid = new ArrayList<>();
    for (int predictor = 0; predictor < bins.predictors; predictor++) {
      clearMissing(predictor);
      Candidate candidate;
      if (bins.nominal[predictor]) {
        candidate = criterion.nominal(predictor, takeNominal(predictor));
      } else {
        scan.take(predictor, histogram, occupied);
        candidate = scan.best(predictor, knownRows(items, predictor), criterion);
      }
      if (candidate != null) {
        valid.add(candidate);
      }
    }
    return valid;
  }

  private void fill(int[] items) {
    int[] cells = bins.cells;
    int width = bins.predictors;
    for (int item : items) {
      int offset = sample.offset[item];
      int label = sample.label[item];
      double weight = sample.weight[item];
      for (int cell = offset; cell < offset + width; cell++) {
        int bin = cells[cell];
        histogram[bin * classes + label] += weight;
        occupied[bin >>> 6] |= 1L << bin;
      }
    }
  }

  private void clearMissing(int predictor) {
    if (bins.hasMissing[predictor]) {
      int bin = bins.missingBin[predictor];
      occupied[bin >>> 6] &= ~(1L << bin);
      for (int c = 0; c < classes; c++) {
        histogram[bin * classes + c] = 0;
      }
    }
  }

  /** Moves a nominal predictor's part of the histogram into a table. */
  private ClassTable takeNominal(int predictor) {
    ClassTable table = new ClassTable(bins.branches(predictor), classes);
    int start = bins.firstBin[predictor] * classes;
    int cell = 0;
    for (int branch = 0; branch < table.branchTotals.length; branch++) {
      for (int c = 0; c < classes; c++, cell++) {
        double weight = histogram[start + cell];
        histogram[start + cell] = 0;
        table.cells[cell] = weight;
        table.branchTotals[branch] += weight;
        table.classTotals[c] += weight;
      }
      table.total += table.branchTotals[branch];
    }
    return table;
  }

  /** Counts the items with a value, but no further than any split could demand. */
  private int knownRows(int[] items, int predictor) {
    if (!bins.hasMissing[predictor]) {
      return items.length;
    }
    int known = 0;
    for (int i = 0; i < items.length && known <= 2 * J48Criterion.MAX_MIN_WEIGHT; i++) {
      known += sample.bin(items[i], predictor) == bins.missingBin[predictor] ? 0 : 1;
    }
    return known;
  }
}
