package wekacs.trees;

import java.util.Arrays;
import weka.core.Instances;

/** The model behind both trainers: J48's one tree, or the trees of a forest. */
final class TrainedTrees implements TreeModel {
  private static final long serialVersionUID = 1L;

  private final Instances header;
  private final Tree[] trees;
  private final boolean forest;

  /** The identity of the training table's bins, for which {@link Tree#cut} holds. */
  private final transient Object origin;

  private TrainedTrees(ColumnStore table, Tree[] trees, boolean forest) {
    this.header = table.header();
    this.origin = table.bins().identity;
    this.trees = trees;
    this.forest = forest;
  }

  static TreeModel j48(ColumnStore table, Tree tree) {
    return new TrainedTrees(table, new Tree[] {tree}, false);
  }

  static TreeModel forest(ColumnStore table, Tree[] trees) {
    return new TrainedTrees(table, trees, true);
  }

  @Override
  public double[] probabilities(ColumnStore table, int[] rows) {
    boolean trainingTable = table.header() == header && table.bins().identity == origin;
    if (!trainingTable && !header.equalHeaders(table.header())) {
      throw new IllegalArgumentException(
          "The table differs from the training table: " + header.equalHeadersMsg(table.header()));
    }
    table.checkRows(rows);
    BatchPredictor batch = new BatchPredictor(table, rows, new RowPredictor(header, forest));
    for (Tree tree : trees) {
      batch.add(tree, trainingTable);
    }
    return finish(batch.sums());
  }

  @Override
  public double[] probabilities(double[] values) {
    if (values.length != header.numAttributes()) {
      throw new IllegalArgumentException(
          values.length + " values were given for " + header.numAttributes() + " attributes.");
    }
    RowPredictor predictor = new RowPredictor(header, forest);
    double[] sums = new double[header.numClasses()];
    for (Tree tree : trees) {
      predictor.add(tree, values, sums, 0);
    }
    return finish(sums);
  }

  /** A forest divides each row by its sum. J48 does not, even if the sum is not quite 1. */
  private double[] finish(double[] sums) {
    int classes = header.numClasses();
    for (int start = 0; forest && start < sums.length; start += classes) {
      double total = 0;
      for (int c = 0; c < classes; c++) {
        total += sums[start + c];
      }
      for (int c = 0; c < classes && !Tolerance.isZero(total, 0); c++) {
        sums[start + c] /= total;
      }
    }
    return sums;
  }

  @Override
  public String toString() {
    if (!forest) {
      return "J48 pruned tree\n\n" + TreeText.of(trees[0], header);
    }
    int nodes = Arrays.stream(trees).mapToInt(tree -> tree.predictor.length).sum();
    return "Random forest of " + trees.length + " trees with " + nodes + " nodes in all\n";
  }
}
