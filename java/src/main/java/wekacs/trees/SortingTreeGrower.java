package wekacs.trees;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Grows random trees from any supported table. Missing values make weights fractional, so it sorts
 * and sums in Weka's order throughout.
 */
final class SortingTreeGrower implements RandomTreeGrower {
  private final Bins bins;
  private final int classes;
  private final int[] rows;
  private final int[] labels;
  private final Sample sample;
  private final RowSorter sorter;
  private final Tree.Builder tree = new Tree.Builder();
  private final Deque<Pending> pending = new ArrayDeque<>();

  private static final class Pending {
    final int node;
    final int[] items;
    final double[] classWeights;

    Pending(int node, int[] items, double[] classWeights) {
      this.node = node;
      this.items = items;
      this.classWeights = classWeights;
    }
  }

  /** The best split on one predictor. */
  private static final class Candidate {
    Split split;
    double threshold = Double.NaN;

    /** The weight in each branch of each class. */
    double[][] cells;

    double[] shares;
    double gain;
  }

  SortingTreeGrower(ColumnStore table, int[] rows, int[] labels) {
    this.rows = rows;
    this.labels = labels;
    bins = table.bins();
    classes = table.classes();
    sample = new Sample(table, rows.length);
    sorter = new RowSorter(bins);
  }

  @Override
  public Tree grow(Bootstrap bag, PredictorDraw draw) {
    sample.truncate(0);
    int[] items = new int[bag.size];
    double[] classWeights = new double[classes];
    for (int i = 0; i < items.length; i++) {
      int member = bag.members[i];
      items[i] = sample.addRow(rows[member], labels[member], bag.counts[member]);
      classWeights[labels[member]] += bag.counts[member];
    }
    pending.push(new Pending(0, items, classWeights));
    while (!pending.isEmpty()) {
      Pending next = pending.pop();
      Candidate best = isSettled(next.classWeights) ? null : choose(next.items, draw);
      if (best == null) {
        tree.leaf(next.node, false, proportions(next.classWeights));
      } else {
        branch(next, best);
      }
    }
    return tree.finish();
  }

  private static boolean isSettled(double[] classWeights) {
    double total = sum(classWeights);
    double largest = classWeights[0];
    for (double weight : classWeights) {
      largest = Math.max(largest, weight);
    }
    return total < 2 || Tolerance.equal(largest, total, 0);
  }

  /** Returns the best split among the predictors drawn, or null if none has any gain. */
  private Candidate choose(int[] items, PredictorDraw draw) {
    Candidate best = null;
    draw.startNode();
    for (int drawn = 0; draw.hasNext() && (drawn < draw.quota || best == null); drawn++) {
      int predictor = draw.next();
      Candidate next =
          bins.nominal[predictor] ? tabulate(items, predictor) : scan(items, predictor);
      shareOutMissing(items, next);
      next.gain = entropy(next.cells) - conditionalEntropy(next.cells);
      if (next.gain > Tolerance.EPSILON
          && (best == null
              || next.gain > best.gain
              || next.gain == best.gain && predictor < best.split.predictor)) {
        best = next;
      }
    }
    return best;
  }

  private void branch(Pending parent, Candidate best) {
    Split split = best.split;
    int[][] parts = sample.divide(parent.items, split, best.shares);
    int child = tree.split(parent.node, split.predictor, split.branches, split.cut, best.threshold);
    for (int branch = split.branches - 1; branch >= 0; branch--) {
      tree.share(child + branch, best.shares[branch]);
      if (parts[branch].length == 0) {
        tree.leaf(child + branch, true, proportions(parent.classWeights));
      } else {
        pending.push(new Pending(child + branch, parts[branch], best.cells[branch]));
      }
    }
  }

  private Candidate tabulate(int[] items, int predictor) {
    Candidate candidate = new Candidate();
    Split split = Split.nominal(bins, predictor);
    candidate.split = split;
    candidate.cells = emptyCells(split.branches);
    for (int item : items) {
      int bin = sample.bin(item, predictor);
      if (bin != split.missingBin) {
        candidate.cells[split.branch(bin)][sample.label[item]] += sample.weight[item];
      }
    }
    return candidate;
  }

  private Candidate scan(int[] items, int predictor) {
    sorter.sort(items, sample.pattern, predictor);
    double[][] cells = emptyCells(2);
    int known = 0;
    while (known < items.length
        && sample.bin(items[known], predictor) != bins.missingBin[predictor]) {
      cells[1][sample.label[items[known]]] += sample.weight[items[known]];
      known++;
    }
    Candidate candidate = new Candidate();
    candidate.cells = new double[][] {cells[0].clone(), cells[1].clone()};
    double prior = entropy(cells);
    double bestGain = -Double.MAX_VALUE;
    int previous = sample.bin(items[0], predictor);
    for (int i = 0; i < known; i++) {
      int bin = sample.bin(items[i], predictor);
      if (bin > previous) {
        double gain = prior - conditionalEntropy(cells);
        if (gain > bestGain) {
          bestGain = gain;
          candidate.threshold = RandomTreeGrower.threshold(bins.value[previous], bins.value[bin]);
          System.arraycopy(cells[0], 0, candidate.cells[0], 0, classes);
          System.arraycopy(cells[1], 0, candidate.cells[1], 0, classes);
        }
        previous = bin;
      }
      cells[0][sample.label[items[i]]] += sample.weight[items[i]];
      cells[1][sample.label[items[i]]] -= sample.weight[items[i]];
    }
    candidate.split = new Split(bins, predictor, bins.lastBinBelow(predictor, candidate.threshold));
    return candidate;
  }

  private void shareOutMissing(int[] items, Candidate candidate) {
    Split split = candidate.split;
    double[] shares = new double[split.branches];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = sum(candidate.cells[branch]);
    }
    double total = sum(shares);
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = Tolerance.isZero(total, 0) ? 1.0 / shares.length : shares[branch] / total;
    }
    candidate.shares = shares;
    if (!bins.hasMissing[split.predictor]) {
      return;
    }
    for (int item : items) {
      if (sample.bin(item, split.predictor) == split.missingBin) {
        for (int branch = 0; branch < shares.length; branch++) {
          candidate.cells[branch][sample.label[item]] += shares[branch] * sample.weight[item];
        }
      }
    }
  }

  private double[][] emptyCells(int branches) {
    double[][] cells = new double[branches][];
    for (int branch = 0; branch < branches; branch++) {
      cells[branch] = new double[classes];
    }
    return cells;
  }

  private double entropy(double[][] cells) {
    double terms = 0;
    double total = 0;
    for (int c = 0; c < classes; c++) {
      double classWeight = 0;
      for (double[] branch : cells) {
        classWeight += branch[c];
      }
      terms -= Entropy.term(classWeight);
      total += classWeight;
    }
    return Tolerance.isZero(total, 0) ? 0 : (terms + Entropy.term(total)) / (total * Entropy.LN2);
  }

  private static double conditionalEntropy(double[][] cells) {
    double terms = 0;
    double total = 0;
    for (double[] branch : cells) {
      double branchWeight = 0;
      for (double cell : branch) {
        terms += Entropy.term(cell);
        branchWeight += cell;
      }
      terms -= Entropy.term(branchWeight);
      total += branchWeight;
    }
    return Tolerance.isZero(total, 0) ? 0 : -terms / (total * Entropy.LN2);
  }

  private static double[] proportions(double[] weights) {
    double total = sum(weights);
    double[] proportions = new double[weights.length];
    for (int i = 0; i < weights.length; i++) {
      proportions[i] = weights[i] / total;
    }
    return proportions;
  }

  private static double sum(double[] numbers) {
    double sum = 0;
    for (double number : numbers) {
      sum += number;
    }
    return sum;
  }
}
