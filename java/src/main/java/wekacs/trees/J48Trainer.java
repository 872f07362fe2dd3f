package wekacs.trees;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Trains the very tree that Weka's {@code J48} does with its default options.
 *
 * <p>The tree is grown and pruned from histograms. With whole weights and no missing values that is
 * all. Otherwise Weka's sums depend on the order in which its sorts leave the rows, so those sorts
 * are then replayed for the nodes that survived. If rounding could have swayed any decision, the
 * whole tree is built again in Weka's order.
 */
public final class J48Trainer {
  /** What each term can add to the relative difference between two orders of a running sum. */
  private static final double ROUNDOFF_PER_ROW = 4 * 0x1p-53;

  /** Stands for the roundings that do not grow with the number of rows. */
  private static final int ROUNDOFF_EXTRA_ROWS = 100;

  private J48Trainer() {}

  /** Whether {@link #fit} covers this table. If not, use Weka's own class. */
  public static boolean supports(ColumnStore table) {
    return table.isOrdinary();
  }

  /**
   * Trains on the data set whose i-th row is row {@code rows[i]} of the table, with class {@code
   * labels[i]} and weight {@code weights[i]}. Rows may repeat and come in any order.
   *
   * @throws IllegalArgumentException if the table is not supported
   */
  public static TreeModel fit(ColumnStore table, int[] rows, int[] labels, double[] weights) {
    if (!supports(table)) {
      throw new IllegalArgumentException("The fast J48 does not cover this kind of table.");
    }
    table.checkTrainingSet(rows, labels, weights);
    Sample sample = new Sample(table, rows.length);
    int[] items = new int[rows.length];
    double total = 0;
    boolean whole = table.bins().complete;
    for (int i = 0; i < rows.length; i++) {
      items[i] = sample.addRow(rows[i], labels[i], weights[i]);
      total += weights[i];
      whole &= weights[i] == Math.rint(weights[i]);
    }
    J48Node root =
        HistogramSplitFinder.covers(sample, total)
            ? buildFromHistograms(table, sample, items, whole)
            : buildInWekasOrder(sample, items);
    return TrainedTrees.j48(table, flatten(root, sample.bins));
  }

  private static J48Node buildFromHistograms(
      ColumnStore table, Sample sample, int[] items, boolean exactSums) {
    double roundoff = exactSums ? 0 : ROUNDOFF_PER_ROW * (items.length + ROUNDOFF_EXTRA_ROWS);
    J48Node root;
    try {
      root =
          new J48Grower(sample, new HistogramSplitFinder(sample, exactSums), roundoff).grow(items);
      new J48Pruner(sample, roundoff, true).simplify(root);
    } catch (Tolerance.TooClose undecided) {
      sample.truncate(items.length);
      return buildInWekasOrder(sample, items);
    }
    if (!exactSums) {
      sample.truncate(items.length);
      replaySorts(root, sample, table.orders());
    }
    return root;
  }

  private static J48Node buildInWekasOrder(Sample sample, int[] items) {
    J48Node root = new J48Grower(sample, new SortingSplitFinder(sample), 0).grow(items);
    new J48Pruner(sample, 0, false).simplify(root);
    return root;
  }

  /** Sums every table of a finished tree again, in the order in which Weka last summed it. */
  private static void replaySorts(J48Node root, Sample sample, OrderCache cache) {
    RowSorter sorter = new RowSorter(sample.bins);
    Deque<J48Node> pending = new ArrayDeque<>();
    pending.push(root);
    while (!pending.isEmpty()) {
      J48Node node = pending.pop();
      if (node.raised) {
        node.items = cache.sequence(sample, node.items, sorter).last();
        node.recount(sample, 0);
      } else if (node.split == null) {
        node.table = ClassTable.ofLeaf(sample, node.items);
      } else {
        OrderCache.Sequence orders = cache.sequence(sample, node.items, sorter);
        node.table = ClassTable.ofChosen(sample, orders.after(node.split.predictor), node.split);
        if (!node.isLeaf() || sample.bins.hasMissing[node.split.predictor]) {
          node.items = orders.last();
          node.table.addMissing(sample, node.items, node.split, 0);
        }
        if (!node.isLeaf()) {
          node.handDown(sample, 0);
          for (J48Node child : node.children) {
            pending.push(child);
          }
        }
      }
    }
  }

  private static Tree flatten(J48Node root, Bins bins) {
    Tree.Builder tree = new Tree.Builder();
    if (root.isLeaf()) {
      tree.leaf(0, false, root.table.probabilities());
    }
    // The builder numbers the nodes in this same order.
    List<J48Node> nodes = root.subtree();
    for (int index = 0; index < nodes.size(); index++) {
      J48Node node = nodes.get(index);
      if (node.isLeaf()) {
        continue;
      }
      Split split = node.split;
      // J48 sends a value that equals its threshold left.
      double limit = split.nominal ? Double.NaN : Math.nextUp(bins.value[split.cut]);
      int first = tree.split(index, split.predictor, split.branches, split.cut, limit);
      for (int branch = 0; branch < split.branches; branch++) {
        J48Node child = node.children[branch];
        tree.share(first + branch, node.table.share(branch));
        if (child.empty) {
          tree.leaf(first + branch, true, node.table.probabilities(branch));
        } else if (child.isLeaf()) {
          tree.leaf(first + branch, false, child.table.probabilities());
        }
      }
    }
    return tree.finish();
  }
}
