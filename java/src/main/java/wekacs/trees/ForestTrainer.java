package wekacs.trees;

import java.util.Random;

/** Trains the very forest that Weka's {@code RandomForest} does with its default options. */
public final class ForestTrainer {
  private ForestTrainer() {}

  /** Whether {@link #fit} covers this table. If not, use Weka's own class. */
  public static boolean supports(ColumnStore table) {
    return table.isOrdinary() && table.isDense();
  }

  /**
   * Trains on the data set whose i-th row is row {@code rows[i]} of the table, with class {@code
   * labels[i]} and weight {@code weights[i]}. Rows may repeat and come in any order.
   *
   * @param trees Weka's option -I
   * @param seed Weka's option -S
   * @throws IllegalArgumentException if the table is not supported or no weight is above zero
   */
  public static TreeModel fit(
      ColumnStore table, int[] rows, int[] labels, double[] weights, int trees, int seed) {
    if (!supports(table)) {
      throw new IllegalArgumentException("The fast forest does not cover this kind of table.");
    }
    if (trees < 1) {
      throw new IllegalArgumentException("A forest needs at least one tree, not " + trees + ".");
    }
    table.checkTrainingSet(rows, labels, weights);
    Bootstrap bag = new Bootstrap(weights);
    RandomTreeGrower grower =
        CountingTreeGrower.covers(table, rows.length)
            ? new CountingTreeGrower(table.bins(), rows, labels)
            : new SortingTreeGrower(table, rows, labels);
    Random treeSeeds = new Random(seed);
    Tree[] grown = new Tree[trees];
    for (int t = 0; t < trees; t++) {
      bag.draw(seed + t);
      long treeSeed = treeSeeds.nextInt();
      int picked = bag.members[new LocalRandom(treeSeed).nextInt(bag.size)];
      long drawSeed = treeSeed + table.textHash(rows[picked], labels[picked]);
      grown[t] = grower.grow(bag, new PredictorDraw(table.bins().predictors, drawSeed));
    }
    return TrainedTrees.forest(table, grown);
  }
}
