package wekacs.plugin;

import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;

/** How one round's model did on the training rows. */
public final class Round {
  /** Weka's own tolerance, fixed here because Utils.SMALL can be reassigned. */
  public static final double TOLERANCE = 1e-6;

  public final double[] weights;
  public final int[] actual;
  public final int[] predicted;

  /** The probability that the model gave to the class it predicted. */
  public final double[] confidence;

  Round(Classifier model, Instances data, double[] weights) throws Exception {
    this.weights = weights;
    actual = Rows.labels(data);
    predicted = new int[actual.length];
    confidence = new double[actual.length];
    for (int row = 0; row < actual.length; row++) {
      double[] probabilities = model.distributionForInstance(data.instance(row));
      predicted[row] = Utils.maxIndex(probabilities);
      confidence[row] = probabilities[predicted[row]];
    }
  }

  public boolean isWrong(int row) {
    return predicted[row] != actual[row];
  }

  /** The share of the mass that lies on wrong rows. */
  public double error(double[] mass) {
    double wrong = 0;
    for (int row = 0; row < mass.length; row++) {
      if (isWrong(row)) {
        wrong += mass[row];
      }
    }
    return wrong / Utils.sum(mass);
  }

  boolean isPerfect() {
    return error(weights) < TOLERANCE;
  }
}
