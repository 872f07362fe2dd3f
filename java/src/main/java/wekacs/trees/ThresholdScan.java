package wekacs.trees;

import java.util.Arrays;
import wekacs.trees.J48Criterion.Candidate;

/**
 * Chooses J48's threshold for a numeric predictor from its histogram. Every threshold gets a rough
 * score, and only those near the best get their true gain.
 */
final class ThresholdScan {
  private final Bins bins;
  private final int classes;

  /**
   * The node's values in ascending groups, which thresholds lie between: each group's first and
   * last bin, and the weight up to its end, in all and at {@code group * classes + class}.
   */
  private final int[] lowestBin;

  private final int[] highestBin;
  private final double[] leftTotal;
  private final double[] leftCells;
  private int groups;

  /** The rough score of the threshold after each group. */
  private final double[] score;

  private final ClassTable table;

  /** The results of {@link #choose}. */
  private int chosen;

  private double chosenGain;

  ThresholdScan(Bins bins, int classes) {
    this.bins = bins;
    this.classes = classes;
    int longest = 0;
    for (int predictor = 0; predictor < bins.predictors; predictor++) {
      longest = Math.max(longest, bins.missingBin[predictor] - bins.firstBin[predictor]);
    }
    lowestBin = new int[longest];
    highestBin = new int[longest];
    leftTotal = new double[longest];
    leftCells = new double[longest * classes];
    score = new double[longest];
    table = new ClassTable(2, classes);
  }

  /** Moves a predictor's part of the histogram into this scan. */
  void take(int predictor, double[] histogram, long[] occupied) {
    int count = 0;
    int lastWord = bins.missingBin[predictor] >>> 6;
    for (int word = bins.firstBin[predictor] >>> 6; word <= lastWord; word++) {
      for (long bits = occupied[word]; bits != 0; bits &= bits - 1) {
        highestBin[count++] = word << 6 | Long.numberOfTrailingZeros(bits);
      }
      occupied[word] = 0;
    }
    if (classes == 2) {
      accumulateTwo(count, histogram);
    } else {
      accumulate(count, histogram);
    }
  }

  private void accumulateTwo(int count, double[] histogram) {
    double first = 0;
    double second = 0;
    double previous = Double.NEGATIVE_INFINITY;
    int group = -1;
    for (int i = 0; i < count; i++) {
      int bin = highestBin[i];
      if (previous + J48Criterion.MIN_GAP < bins.value[bin]) {
        lowestBin[++group] = bin;
      }
      previous = bins.value[bin];
      first += histogram[2 * bin];
      second += histogram[2 * bin + 1];
      histogram[2 * bin] = 0;
      histogram[2 * bin + 1] = 0;
      highestBin[group] = bin;
      leftCells[2 * group] = first;
      leftCells[2 * group + 1] = second;
      leftTotal[group] = first + second;
    }
    groups = group + 1;
    table.classTotals[0] = first;
    table.classTotals[1] = second;
    table.total = first + second;
  }

  private void accumulate(int count, double[] histogram) {
    double[] sums = table.classTotals;
    Arrays.fill(sums, 0);
    double total = 0;
    double previous = Double.NEGATIVE_INFINITY;
    int group = -1;
    for (int i = 0; i < count; i++) {
      int bin = highestBin[i];
      if (previous + J48Criterion.MIN_GAP < bins.value[bin]) {
        lowestBin[++group] = bin;
      }
      previous = bins.value[bin];
      for (int c = 0; c < classes; c++) {
        sums[c] += histogram[bin * classes + c];
        total += histogram[bin * classes + c];
        histogram[bin * classes + c] = 0;
        leftCells[group * classes + c] = sums[c];
      }
      highestBin[group] = bin;
      leftTotal[group] = total;
    }
    groups = group + 1;
    table.total = total;
  }

  /** Returns the best split of the histogram last taken, or null if there is no valid one. */
  Candidate best(int predictor, int knownRows, J48Criterion criterion) {
    double least = criterion.minBranchWeight(table);
    if (groups < 2 || criterion.tooFewRows(knownRows, least)) {
      return null;
    }
    int from = 0;
    int to = groups - 1;
    while (from < to && !criterion.isEnough(leftTotal[from], least)) {
      from++;
    }
    while (from < to && !criterion.isEnough(table.total - leftTotal[to - 1], least)) {
      to--;
    }
    if (from == to) {
      return null;
    }
    // A score, less that of not splitting, is the gain times the node's weight times ln 2. The
    // margin covers the error of two scores, and twice the least gain that Weka tells apart.
    double margin =
        (2 * RoughEntropy.RELATIVE_ERROR + 2 * Tolerance.EPSILON + criterion.gainDoubt)
                * criterion.weight
            + 4 * (classes + 1) * RoughEntropy.ABSOLUTE_ERROR;
    double top = classes == 2 ? scoreTwo(from, to) : score(from, to);
    if (top + margin < roughScore(groups - 1) + Math.log(to - from)) {
      return null;
    }
    if (!choose(from, to, top - margin, criterion)) {
      choose(from, to, Double.NEGATIVE_INFINITY, criterion);
    }
    double gain = criterion.corrected(chosenGain, to - from);
    if (chosen < 0 || criterion.isWorthless(gain)) {
      return null;
    }
    Candidate candidate = criterion.rate(predictor, cutAfter(chosen), gain);
    candidate.lowBin = highestBin[chosen];
    candidate.highBin = lowestBin[chosen + 1];
    return candidate;
  }

  private double scoreTwo(int from, int to) {
    double top = Double.NEGATIVE_INFINITY;
    double firstTotal = table.classTotals[0];
    double secondTotal = table.classTotals[1];
    for (int group = from; group < to; group++) {
      double first = leftCells[2 * group];
      double second = leftCells[2 * group + 1];
      score[group] =
          branchScore(first, second) + branchScore(firstTotal - first, secondTotal - second);
      top = Math.max(top, score[group]);
    }
    return top;
  }

  private static double branchScore(double first, double second) {
    return RoughEntropy.term(first) + RoughEntropy.term(second) - RoughEntropy.term(first + second);
  }

  private double score(int from, int to) {
    double top = Double.NEGATIVE_INFINITY;
    for (int group = from; group < to; group++) {
      score[group] = roughScore(group);
      top = Math.max(top, score[group]);
    }
    return top;
  }

  private double roughScore(int group) {
    double terms = 0;
    for (int c = 0; c < classes; c++) {
      double left = leftCells[group * classes + c];
      terms += RoughEntropy.term(left) + RoughEntropy.term(table.classTotals[c] - left);
    }
    double left = leftTotal[group];
    return terms - RoughEntropy.term(left) - RoughEntropy.term(table.total - left);
  }

  /**
   * Goes through the thresholds that score at least {@code leastScore}, taking each that beats the
   * last one taken by more than epsilon. Returns whether the winner beats all before it by that
   * much: if not, a threshold that was left out could have changed the chain.
   */
  private boolean choose(int from, int to, double leastScore, J48Criterion criterion) {
    double unsplit = criterion.unsplitEntropy(table);
    double highest = 0;
    boolean clear = true;
    chosen = -1;
    chosenGain = 0;
    for (int group = from; group < to; group++) {
      if (score[group] >= leastScore) {
        double gain = criterion.gain(cutAfter(group), unsplit);
        if (Tolerance.exceeds(gain, chosenGain, criterion.gainDoubt)) {
          clear = Tolerance.exceeds(gain, highest, criterion.gainDoubt);
          chosen = group;
          chosenGain = gain;
        }
        highest = Math.max(highest, gain);
      }
    }
    return clear;
  }

  private ClassTable cutAfter(int group) {
    for (int c = 0; c < classes; c++) {
      table.cells[c] = leftCells[group * classes + c];
      table.cells[classes + c] = table.classTotals[c] - table.cells[c];
    }
    table.branchTotals[0] = leftTotal[group];
    table.branchTotals[1] = table.total - leftTotal[group];
    return table;
  }
}
