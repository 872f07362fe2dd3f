package wekacs.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import weka.core.Instances;
import weka.core.Utils;

/** Ways to put costs into the training rows, shared by the classifiers and the filters. */
public final class Rows {
  private Rows() {}

  /** A copy without the rows whose class is missing. */
  static Instances labelled(Instances data) {
    Instances result = new Instances(data);
    result.deleteWithMissingClass();
    return result;
  }

  /** Keeps of each class a share equal to its cost over the largest cost, in the rows' order. */
  public static Instances undersampled(Instances data, Costs costs, Random random) {
    double[] classCosts = costs.classCosts();
    double largest = classCosts[Utils.maxIndex(classCosts)];
    List<Integer> kept = new ArrayList<>();
    for (int label = 0; label < classCosts.length; label++) {
      List<Integer> rows = rowsOf(data, label);
      if (classCosts[label] < largest && !rows.isEmpty()) {
        Collections.shuffle(rows, random);
        int count = (int) Math.floor(rows.size() * classCosts[label] / largest + 0.5);
        rows = rows.subList(0, Math.max(1, count));
      }
      kept.addAll(rows);
    }
    Collections.sort(kept);
    Instances result = new Instances(data, kept.size());
    for (int row : kept) {
      result.add(data.instance(row));
    }
    return result;
  }

  /** Multiplies each row's weight by its class's cost, keeping the total weight. */
  public static Instances weighted(Instances data, Costs costs) {
    double[] classCosts = costs.classCosts();
    double[] classWeights = Costs.classWeights(data);
    double total = Utils.sum(classWeights);
    double totalCost = 0;
    for (int label = 0; label < classCosts.length; label++) {
      totalCost += classCosts[label] * classWeights[label];
    }
    double[] weights = weights(data);
    for (int row = 0; row < weights.length; row++) {
      weights[row] *= classCosts[(int) data.instance(row).classValue()] * total / totalCost;
    }
    return withWeights(data, weights);
  }

  static double[] weights(Instances data) {
    return data.stream().mapToDouble(row -> row.weight()).toArray();
  }

  static int[] labels(Instances data) {
    return data.stream().mapToInt(row -> (int) row.classValue()).toArray();
  }

  static Instances withWeights(Instances data, double[] weights) {
    Instances result = new Instances(data);
    for (int row = 0; row < weights.length; row++) {
      result.instance(row).setWeight(weights[row]);
    }
    return result;
  }

  private static List<Integer> rowsOf(Instances data, int label) {
    List<Integer> rows = new ArrayList<>();
    for (int row = 0; row < data.numInstances(); row++) {
      if (data.instance(row).classValue() == label) {
        rows.add(row);
      }
    }
    return rows;
  }
}
