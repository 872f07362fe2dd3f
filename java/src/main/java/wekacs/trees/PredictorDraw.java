package wekacs.trees;

/** Draws predictors without replacement at each node of one random tree. */
final class PredictorDraw {
  private final LocalRandom random;

  /** Its order carries over from node to node, as in Weka. */
  private final int[] pool;

  private int remaining;

  /** How many predictors every node examines. It goes on only while none has any gain. */
  final int quota;

  PredictorDraw(int predictors, long seed) {
    random = new LocalRandom(seed);
    pool = new int[predictors];
    for (int predictor = 0; predictor < predictors; predictor++) {
      pool[predictor] = predictor;
    }
    quota = Math.min(predictors, (int) (Math.log(predictors) / Entropy.LN2) + 1);
  }

  void startNode() {
    remaining = pool.length;
  }

  boolean hasNext() {
    return remaining > 0;
  }

  int next() {
    int place = random.nextInt(remaining--);
    int predictor = pool[place];
    pool[place] = pool[remaining];
    pool[remaining] = predictor;
    return predictor;
  }
}
