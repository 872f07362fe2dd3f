package wekacs.trees;

import java.util.Arrays;

/**
 * Grows random trees for two classes and no missing values. A bag's weights are then whole counts,
 * whose sums are exact in any order, so nothing is sorted and equal rows are merged.
 */
final class CountingTreeGrower implements RandomTreeGrower {
  private static final int FRAME = 4;

  private final Bins bins;
  private final int[] labels;

  /** For each training row, its place in {@link #patterns}. */
  private final int[] slotOfRow;

  private final int[] patterns;

  /** The bag: one {@link Tally} with its pattern for each distinct row. A node owns a range. */
  private final long[] items;

  private final long[] spare;
  private final CountingSplitFinder finder;
  private final Tree.Builder tree = new Tree.Builder();
  private final double[] probabilities = new double[2];

  /** Frames of a node, the start and end of its range, and its tally. */
  private long[] stack = new long[64 * FRAME];

  private int top;

  static boolean covers(ColumnStore table, int rows) {
    return table.classes() == 2
        && table.bins().complete
        && Math.max(rows, table.size()) <= Tally.MAX;
  }

  CountingTreeGrower(Bins bins, int[] rows, int[] labels) {
    this.bins = bins;
    this.labels = labels;
    boolean[] used = new boolean[bins.patterns];
    for (int row : rows) {
      used[bins.patternOfRow[row]] = true;
    }
    // Ascending patterns, which partitioning keeps so, read the bins front to back.
    int[] slotOfPattern = new int[bins.patterns];
    int[] distinct = new int[rows.length];
    int count = 0;
    for (int pattern = 0; pattern < used.length; pattern++) {
      if (used[pattern]) {
        slotOfPattern[pattern] = count;
        distinct[count++] = pattern;
      }
    }
    slotOfRow = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      slotOfRow[i] = slotOfPattern[bins.patternOfRow[rows[i]]];
    }
    patterns = Arrays.copyOf(distinct, count);
    items = new long[count];
    spare = new long[count];
    finder = new CountingSplitFinder(bins, items, rows.length);
  }

  @Override
  public Tree grow(Bootstrap bag, PredictorDraw draw) {
    plantRoot(bag);
    while (top > 0) {
      top -= FRAME;
      int node = (int) stack[top];
      int from = (int) stack[top + 1];
      int to = (int) stack[top + 2];
      long tally = stack[top + 3];
      if (!finder.find(from, to, tally, draw)) {
        leaf(node, false, tally);
      } else if (bins.nominal[finder.predictor]) {
        splitNominal(node, from, to, tally);
      } else {
        splitNumeric(node, from, to, tally);
      }
    }
    return tree.finish();
  }

  private void plantRoot(Bootstrap bag) {
    Arrays.fill(items, 0);
    long total = 0;
    for (int i = 0; i < bag.size; i++) {
      int member = bag.members[i];
      long tally = Tally.of(labels[member], bag.counts[member]);
      items[slotOfRow[member]] += tally;
      total += tally;
    }
    int count = 0;
    for (int slot = 0; slot < items.length; slot++) {
      long tally = items[slot];
      items[count] = Tally.withPattern(tally, patterns[slot]);
      count += (int) (-tally >>> 63);
    }
    queue(0, 0, count, total);
  }

  private static boolean isPure(long tally) {
    return Math.min(Tally.first(tally), Tally.second(tally)) == 0;
  }

  /** Makes a pure node a leaf, and queues any other. */
  private void queue(int node, int from, int to, long tally) {
    if (isPure(tally)) {
      leaf(node, false, tally);
      return;
    }
    if (top == stack.length) {
      stack = Arrays.copyOf(stack, 2 * top);
    }
    stack[top] = node;
    stack[top + 1] = from;
    stack[top + 2] = to;
    stack[top + 3] = tally;
    top += FRAME;
  }

  private void leaf(int node, boolean empty, long tally) {
    double total = Tally.total(tally);
    probabilities[0] = Tally.first(tally) / total;
    probabilities[1] = Tally.second(tally) / total;
    tree.leaf(node, empty, probabilities);
  }

  private void splitNumeric(int node, int from, int to, long tally) {
    int low = finder.lowBin;
    int high = finder.highBin;
    long left = finder.left;
    long right = tally - left;
    double threshold = RandomTreeGrower.threshold(bins.value[low], bins.value[high]);
    int cut = bins.lastBinBelow(threshold, low, high);
    int child = tree.split(node, finder.predictor, 2, cut, threshold);
    double total = Tally.total(tally);
    tree.share(child, Tally.total(left) / total);
    tree.share(child + 1, Tally.total(right) / total);
    boolean twoLeaves = isPure(left) && isPure(right);
    int middle = twoLeaves ? from : partition(finder.predictor, low, from, to);
    queue(child + 1, middle, to, right);
    queue(child, from, middle, left);
  }

  private void splitNominal(int node, int from, int to, long tally) {
    int predictor = finder.predictor;
    int branches = bins.branches(predictor);
    int child = tree.split(node, predictor, branches, bins.firstBin[predictor], Double.NaN);
    queueValues(predictor, child, 0, branches, from, to, tally);
  }

  /** Queues the children for nominal values {@code high - 1} down to {@code low}, by bisection. */
  private void queueValues(
      int predictor, int firstChild, int low, int high, int from, int to, long parent) {
    if (high - low > 1) {
      int half = (low + high) >>> 1;
      int middle = partition(predictor, bins.firstBin[predictor] + half - 1, from, to);
      queueValues(predictor, firstChild, half, high, middle, to, parent);
      queueValues(predictor, firstChild, low, half, from, middle, parent);
      return;
    }
    long tally = 0;
    for (int i = from; i < to; i++) {
      tally += Tally.withoutPattern(items[i]);
    }
    tree.share(firstChild + low, (double) Tally.total(tally) / Tally.total(parent));
    if (from == to) {
      leaf(firstChild + low, true, parent);
    } else {
      queue(firstChild + low, from, to, tally);
    }
  }

  /** Moves the items whose bin is at most {@code cut} to the front; returns where they end. */
  private int partition(int predictor, int cut, int from, int to) {
    long[] range = items;
    BinArray cells = bins.cells;
    int width = bins.predictors;
    long[] others = spare;
    int moved = 0;
    for (int i = from; i < to; i++) {
      long item = range[i];
      int side = (cut - cells.get(Tally.pattern(item) * width + predictor)) >>> 31;
      // Writing to both sides is cheaper than a branch that cannot be predicted.
      range[i - moved] = item;
      others[moved] = item;
      moved += side;
    }
    System.arraycopy(others, 0, range, to - moved, moved);
    return to - moved;
  }
}
