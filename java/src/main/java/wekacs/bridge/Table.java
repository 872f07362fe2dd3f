package wekacs.bridge;

import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Columns that crossed from Python once. Training sets and predictions name rows by number. */
public final class Table {
  private final Instances header;
  private final double[][] columns;
  private final boolean[] sparse;

  /**
   * @param columns one array an attribute, in Weka's encoding
   * @param sparse which rows are sparse instances, or null for none
   */
  public Table(Instances header, double[][] columns, boolean[] sparse) {
    this.header = header;
    this.columns = columns;
    this.sparse = sparse;
  }

  public Instances header() {
    return header;
  }

  public double[][] columns() {
    return columns;
  }

  /** These rows for Weka. A label of -1 is missing; labels are unused if there is no class. */
  public Instances instances(int[] rows, int[] labels, double[] weights) throws Throwable {
    double[] targets = new double[labels.length];
    for (int i = 0; i < targets.length; i++) {
      targets[i] = labels[i] < 0 ? Double.NaN : labels[i];
    }
    return instances(rows, targets, weights);
  }

  /** These rows for Weka, with Weka's own number for the class of each. */
  public Instances instances(int[] rows, double[] targets, double[] weights) throws Throwable {
    Instances data = new Instances(Headers.withOwnDateFormats(header), rows.length);
    int classIndex = header.classIndex();
    for (int i = 0; i < rows.length; i++) {
      double[] values = values(rows[i]);
      if (classIndex >= 0) {
        values[classIndex] = targets[i];
      }
      WekaApi.add(data, WekaApi.row(weights[i], values, isSparse(rows[i])));
    }
    return data;
  }

  /** Class probabilities of these rows, one row after another. */
  public double[] probabilities(Classifier classifier, int[] rows) throws Throwable {
    int classes = header.numClasses();
    double[] result = new double[rows.length * classes];
    for (int i = 0; i < rows.length; i++) {
      double[] values = values(rows[i]);
      values[header.classIndex()] = Double.NaN;
      double[] distribution =
          WekaApi.distribution(classifier, header, WekaApi.row(1, values, isSparse(rows[i])));
      System.arraycopy(distribution, 0, result, i * classes, classes);
    }
    return result;
  }

  /** The weight of each row of {@code data}. */
  public static double[] weights(Instances data) throws Throwable {
    double[] weights = new double[data.numInstances()];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = WekaApi.weight(data.instance(i));
    }
    return weights;
  }

  /** Whether each row of {@code data} is sparse. */
  public static boolean[] sparseRows(Instances data) {
    boolean[] sparse = new boolean[data.numInstances()];
    for (int i = 0; i < sparse.length; i++) {
      sparse[i] = SparseInstance.class.isInstance(data.instance(i));
    }
    return sparse;
  }

  boolean isSparse(int row) {
    return sparse != null && sparse[row];
  }

  private double[] values(int row) {
    double[] values = new double[columns.length];
    for (int a = 0; a < values.length; a++) {
      values[a] = columns[a][row];
    }
    return values;
  }
}
