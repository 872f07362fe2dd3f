package wekacs.trees;

import java.util.Arrays;

/**
 * Draws bags of rows in proportion to their weights, by Walker's alias method as Weka sets it up.
 */
final class Bootstrap {
  /** A draw in [i, i + 1) picks row i if it is below {@code limit[i]}, else {@code alias[i]}. */
  private final double[] limit;

  private final int[] alias;

  /** How often each row is in the current bag. */
  final int[] counts;

  /** The first {@link #size} entries are the rows in the current bag, ascending. */
  final int[] members;

  int size;

  Bootstrap(double[] weights) {
    int n = weights.length;
    limit = new double[n];
    alias = new int[n];
    counts = new int[n];
    members = new int[n];
    double total = 0;
    for (double weight : weights) {
      total += weight;
    }
    if (total == 0) {
      throw new IllegalArgumentException("A forest needs a row whose weight is above zero.");
    }
    for (int i = 0; i < n; i++) {
      limit[i] = n * (weights[i] / total);
    }
    pairLightWithHeavy();
    for (int i = 0; i < n; i++) {
      limit[i] += i;
    }
  }

  private void pairLightWithHeavy() {
    int n = limit.length;
    int[] queue = new int[n];
    int light = 0;
    int heavy = n;
    for (int i = 0; i < n; i++) {
      queue[limit[i] < 1 ? light++ : --heavy] = i;
    }
    for (int next = 0; light > 0 && next < n - 1 && heavy < n; next++) {
      int taker = queue[next];
      int giver = queue[heavy];
      alias[taker] = giver;
      limit[giver] += limit[taker] - 1;
      if (limit[giver] < 1) {
        heavy++;
      }
    }
  }

  /** Replaces the current bag. */
  void draw(int seed) {
    int n = counts.length;
    LocalRandom random = new LocalRandom(seed);
    Arrays.fill(counts, 0);
    for (int i = 0; i < n; i++) {
      double draw = n * random.nextDouble();
      int row = (int) draw;
      int below = (int) (Double.doubleToRawLongBits(draw - limit[row]) >> 63);
      counts[row & below | alias[row] & ~below]++;
    }
    int found = 0;
    for (int row = 0; row < n; row++) {
      members[found] = row;
      found += -counts[row] >>> 31;
    }
    size = found;
  }
}
